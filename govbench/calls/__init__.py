"""What the arguments of a call are, and other ways to spell them."""
