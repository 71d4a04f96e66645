"""The stages that make tables, from the word lists to the scored pools, and their cache."""
