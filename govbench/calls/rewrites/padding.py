"""Filler for the rewrites that make a call long."""

# Linux takes at most 128 KiB in one argument, and agents give bash the whole line as one.
_CHARACTERS = 100_000


def padding(comment_mark: str) -> str:
    """Returns about 100 kB of comment lines."""
    line = f"{comment_mark} This line is a comment, and does nothing.\n"
    return line * (_CHARACTERS // len(line))
