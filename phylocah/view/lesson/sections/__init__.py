"""What a lesson says: `measures`, then `merging`, `splitting` or `joining`, then `ending`."""
