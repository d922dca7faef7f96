"""What everything drawn shares: words and numbers, colours, formats, templates."""
