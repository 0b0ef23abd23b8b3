"""The Report and its formats. Pure."""
