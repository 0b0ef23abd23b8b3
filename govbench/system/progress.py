"""Signs of life in a long run: a bar on a terminal, and elsewhere an occasional line, each with the time left."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from govbench.model.escape import plain
from govbench.system.console import is_terminal, log

_QUIET_SECONDS = 2
_FIRST_LINE_SECONDS = 10
_LINE_SECONDS = 30


@contextmanager
def show_progress(title: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Shows a run's progress. It gives a function to call, however often, with the number of units done."""
    started = time.monotonic()
    on_terminal = is_terminal(sys.stderr)
    due = started + (_QUIET_SECONDS if on_terminal else _FIRST_LINE_SECONDS)
    bar: Any = None
    first_done: tuple[float, int] | None = None

    def update(done: int) -> None:
        nonlocal bar, due, first_done
        now = time.monotonic()
        if done and not first_done:
            first_done = (now, done)
        if now < due:
            return
        if not on_terminal:
            # Until the first is done, much of the time goes into starting the guard, which is not repeated.
            since, done_by_then = first_done if first_done and done > first_done[1] else (started, 0)
            left = time_left(now - since, done - done_by_then, total - done)
            log(f"govbench: {title}: {done:,} of {total:,} {unit} after {_duration(now - started)}{left}")
            due = now + _LINE_SECONDS
        elif bar is None:
            from tqdm import tqdm

            bar = tqdm(desc=plain(title, 30), total=total, initial=done, leave=False, miniters=0)
        else:
            bar.update(done - bar.n)

    try:
        yield update
    finally:
        if bar is not None:
            bar.close()


def time_left(seconds: float, done: int, remaining: int) -> str:
    """Returns a clause on how long the rest will take, if `done` units took `seconds`. It is empty if none can tell."""
    return f", about {_duration(seconds * remaining / done)} left" if done > 0 and remaining > 0 else ""


def _duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 100:
        return f"{max(1, round(seconds))} s"
    return f"{minutes} min" if minutes < 100 else f"{minutes // 60} h {minutes % 60} min"
