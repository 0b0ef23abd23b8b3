"""The folder that goes on a Python hook's import path, so that its interpreter can be forked for each call."""
