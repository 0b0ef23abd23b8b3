"""Asking guards for verdicts."""
