"""Layer kinds, and the reference layers."""
