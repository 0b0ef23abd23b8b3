"""Asking an assistant, and grading its replies."""
