"""Running as a GitHub Action."""
