"""Asking services. This runs in a worker of govbench's own interpreter, so it has our dependencies.

No message holds the URL, a header or an exception's text, since any of them may hold a secret.
"""
