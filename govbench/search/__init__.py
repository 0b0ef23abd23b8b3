"""The search for calls that show what the rules of a guard do."""
