"""Hierarchical clustering (CAH), with no biology: `items`, the `engine`, its `results`; `ties`."""
