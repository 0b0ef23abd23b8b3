"""What surrounds every command: exit codes, signals and errors as messages."""

import gc
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from govbench.errors import GovbenchError
from govbench.system.console import log_wrapped

_STDERR = 2
_CLEANING_SECONDS = 10
_ENDING_SIGNALS = (
    signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGALRM, signal.SIGUSR1, signal.SIGUSR2,
    signal.SIGXCPU,
)  # fmt: skip


class Exit(IntEnum):
    """Lists the exit codes."""

    PASS = 0
    ERROR = 1
    USAGE = 2
    GATE_FAILED = 3


@contextmanager
def orderly_end() -> Iterator[None]:
    """Turns bad input into a message and exit 1, and a signal into an exit that stops the workers on its way."""
    _occupy_closed_streams()
    cleaning_until = 0.0

    def exit_on_signal(number: int, frame: object) -> None:
        nonlocal cleaning_until
        # A second signal would cut the cleaning up short.
        if time.monotonic() > cleaning_until:
            cleaning_until = time.monotonic() + _CLEANING_SECONDS
            raise SystemExit(128 + number)

    for number in _ENDING_SIGNALS:
        # A signal that is ignored, as under nohup, stays ignored.
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, exit_on_signal)
    try:
        yield
    except GovbenchError as error:
        log_error(error)
        raise SystemExit(Exit.ERROR) from None


def log_error(error: GovbenchError) -> None:
    """Says on stderr why the command can't go on."""
    log_wrapped(f"govbench: error: {error}")


def collect_garbage_rarely() -> None:
    """Makes Python search for reference cycles less often.

    Cases and results hold no cycles, and the usual searches would take a third of a large run's time.
    """
    gc.set_threshold(1_000_000)


def skip_freeing(value: object) -> None:
    """Keeps a value until the process ends, when the system frees it far more quickly than Python would."""
    cycle = [value]
    cycle.append(cycle)
    gc.freeze()


def _occupy_closed_streams() -> None:
    """A pipe to a worker would otherwise get the number of a closed stdin, stdout or stderr, and be taken for it."""
    descriptor = os.open(os.devnull, os.O_RDWR)
    while descriptor <= _STDERR:
        descriptor = os.open(os.devnull, os.O_RDWR)
    os.close(descriptor)
