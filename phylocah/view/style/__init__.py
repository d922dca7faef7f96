"""What all views share: `captions` (from words.toml), `palette`, `formats` and `templates`."""
