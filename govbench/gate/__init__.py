"""Findings from outcomes and a baseline. Pure."""
