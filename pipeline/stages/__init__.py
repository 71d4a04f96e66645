"""The stages, each defined once, and running those that are out of date."""
