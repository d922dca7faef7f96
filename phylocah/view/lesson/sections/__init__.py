"""What a lesson says, section by section."""
