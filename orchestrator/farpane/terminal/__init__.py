"""What a terminal shows, as data."""
