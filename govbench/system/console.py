"""The two streams: reports on stdout, diagnostics on stderr."""

import os
import re
import sys
import textwrap
from typing import TextIO

from govbench.errors import GovbenchError
from govbench.model.escape import defuse_lines, plain

# One less than a log's width, for the mark that keeps a line from being a command to the Actions runner.
_WIDTH = 119
_INDENT = "  "
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z])|(?<=:) (?=govbench [a-z]|cd \S+ && govbench )")


def show(report: str) -> None:
    """Writes a report to stdout, as UTF-8 whatever the locale, so that equal inputs give equal bytes."""
    if sys.stdout is None:
        raise GovbenchError("stdout: can't be written: it is closed.")
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(report.encode())
        sys.stdout.buffer.flush()
    except OSError as error:
        _discard(sys.stdout)
        # A reader such as `head` has seen all that it wanted, and the result stands.
        if not isinstance(error, BrokenPipeError):
            raise GovbenchError(f"stdout: can't be written: {error.strerror}.") from None


def say(line: str) -> None:
    """Writes one line of a command's result to stdout. The line may hold untrusted text."""
    show(defuse_lines(plain(line)) + "\n")


def log(line: str) -> None:
    """Writes one line of diagnostics to stderr, if that can be written. The line may hold untrusted text."""
    if sys.stderr is None:
        return
    text = defuse_lines(plain(line))
    try:
        # tqdm is loaded only once a progress bar is shown, and it then keeps the bar below the line.
        if "tqdm" in sys.modules and sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.write(text, file=sys.stderr)
        else:
            print(text, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def log_wrapped(message: str) -> None:
    """Writes a message to stderr in lines that fit a log. A sentence, a path or a command stays whole where it can."""
    lines: list[str] = []
    for part in _SENTENCE_END.split(plain(message)):
        if lines and len(lines[-1]) + len(part) < _WIDTH:
            lines[-1] += f" {part}"
        elif part.startswith(("govbench ", "cd ")):
            lines.append(_INDENT + part)
        else:
            first = _INDENT if lines else ""
            lines += textwrap.wrap(
                part,
                _WIDTH,
                initial_indent=first,
                subsequent_indent=_INDENT,
                break_long_words=False,
                break_on_hyphens=False,
            )
    for line in lines:
        log(line)


def is_terminal(stream: TextIO | None) -> bool:
    """Tells whether a standard stream, which may be closed, is a terminal."""
    return stream is not None and stream.isatty()


def _discard(stream: TextIO) -> None:
    """Python flushes the stream once more as it exits, and would print a traceback if that failed too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
