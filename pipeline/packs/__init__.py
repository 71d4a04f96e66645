"""The packs that games load: their schema, their export, and their proof."""
