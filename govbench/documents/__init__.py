"""Files as YAML, JSON and JSON Lines, with errors that name the place."""
