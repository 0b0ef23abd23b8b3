"""govbench.yml and flags, merged into one value."""
