"""From letters to distances: `encoding` packs `sequences`; then `align` and `distance`."""
