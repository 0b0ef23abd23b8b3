"""A baseline whose text is read before any guard starts, and which, if it is large, is parsed while they work."""

import time
from collections import deque
from pathlib import Path
from threading import Thread

from govbench.documents.text import Blocks
from govbench.model.baseline import Baseline
from govbench.store.baseline import parse_baseline, read_baseline_text

# About 13,000 cases. A shorter file is parsed at once, so that any damage is told before the wait for a guard.
_LARGE_CHARACTERS = 2**21


class HeldBaseline:
    """Holds a baseline's text until it is parsed."""

    def __init__(self, path: Path, restart_command: str) -> None:
        self._name = str(path)
        self._restart_command = restart_command
        self._blocks = deque(read_baseline_text(path))
        self._thread: Thread | None = None
        self._outcome: Baseline | Exception | None = None
        if sum(len(text) for _, text in self._blocks) < _LARGE_CHARACTERS:
            self.result()

    def start(self) -> None:
        """Begins to parse on a thread, unless that is done."""
        if self._outcome is None and self._thread is None:
            self._thread = Thread(target=self._parse, daemon=True)
            self._thread.start()

    def result(self) -> Baseline:
        """Returns the baseline, or raises GovbenchError if it is damaged."""
        if self._thread:
            self._thread.join()
        elif self._outcome is None:
            self._parse()
        assert self._outcome is not None
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def _parse(self) -> None:
        try:
            self._outcome = parse_baseline(self._taking_turns(), self._name, self._restart_command)
        except Exception as error:  # noqa: BLE001 - `result` raises it in the thread that asks
            self._outcome = error

    def _taking_turns(self) -> Blocks:
        while self._blocks:
            # Lets the main thread feed the workers now. Python would make it wait 5 ms after each system call.
            time.sleep(0)
            yield self._blocks.popleft()
