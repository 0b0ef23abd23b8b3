"""Finding, reading and selecting cases."""
