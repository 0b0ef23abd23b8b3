"""Which cases of one pass are waiting, what the others gave, and when to give up."""

from collections import deque
from collections.abc import Sequence

from govbench.model.cases import Case
from govbench.model.outcomes import Trace
from govbench.replay.protocol import Protocol

MAX_FAILURES_IN_A_ROW = 5


class Ledger:
    """Cases are known by their positions in `cases`."""

    def __init__(self, cases: Sequence[Case], protocol: Protocol) -> None:
        self.cases = cases
        self.waiting = deque(range(len(cases)))
        # Each case starts as an error, so that none can pass by being overlooked.
        unasked = protocol.failure(f"was not asked, after {MAX_FAILURES_IN_A_ROW} time-outs or crashes in a row")
        self.traces: list[Trace] = [unasked] * len(cases)
        self.abandoned = False
        self._unsettled = len(cases)
        self._failures_in_a_row = 0

    @property
    def finished(self) -> bool:
        return self.abandoned or not self._unsettled

    @property
    def settled(self) -> int:
        return len(self.cases) - self._unsettled

    def answered(self, position: int, trace: Trace) -> None:
        self.traces[position] = trace
        self._unsettled -= 1
        self._failures_in_a_row = 0

    def failed(self, position: int, trace: Trace) -> None:
        """The case hung or crashed whatever was running it."""
        self.traces[position] = trace
        self._unsettled -= 1
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW and self._unsettled:
            self.abandoned = True
