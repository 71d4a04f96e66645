"""What games get: the packs, their schemas and the JavaScript client."""
