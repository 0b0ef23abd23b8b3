"""Files that govbench writes."""
