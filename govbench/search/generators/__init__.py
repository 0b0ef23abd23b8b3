"""The ways in which a search thinks of calls to ask."""
