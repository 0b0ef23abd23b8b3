"""Rates from outcomes. Pure."""
