"""Clocks that spare a test the wait for a real time-out."""

import selectors
import time

HANG = "open('hangs', 'a').write('x'); time.sleep(600)"
"""A guard's statement that `skip_hangs` notices."""

_FAST_CLOCK = """
import time

def faster(clock):
    start = clock()
    return lambda: start + 10 * (clock() - start)

time.time, time.monotonic = faster(time.time), faster(time.monotonic)
"""


def skip_hangs(project, monkeypatch):
    """Puts this process's clock an hour ahead whenever a guard adds a character to the file `hangs`.

    The time-out can then be generous, so that a busy machine doesn't make other cases miss it. Every case that is
    under way at that moment times out, so the run must have one worker.
    """
    hangs = project.write("hangs", "")
    monotonic, select = time.monotonic, selectors.PollSelector.select
    hours = 0

    def select_and_skip(selector, timeout=None):
        nonlocal hours
        begun = hangs.stat().st_size
        events = select(selector, timeout and min(timeout, 0.02))
        # Not before the earlier replies have been read, because each of them restarts the time-out.
        if not events:
            hours = begun
        return events

    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 3600 * hours)
    monkeypatch.setattr(selectors.PollSelector, "select", select_and_skip)


def fast_clock(project):
    """Returns the variables under which a new Python process's clocks run ten times as fast. Sleeping is unchanged."""
    return {"PYTHONPATH": str(project.write("fast/sitecustomize.py", _FAST_CLOCK).parent)}
