"""The pages that a reviewer reads. The static report writes them, and the desk serves them."""
