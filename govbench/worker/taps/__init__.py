"""Code that is loaded into a guard or its own tests, to write down their files and their calls."""
