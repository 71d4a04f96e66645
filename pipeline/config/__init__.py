"""The YAML files of configs/: their models, and loading with errors that name the key."""
