"""Letting workers take shortcuts with hooks, and holding those to real processes.

A worker may fork a paused hook or recall its earlier answer, but only for a request that says so, and its reply says
whether it did. A check asks the whole request again without that leave, and in a new session, so a hook that keeps
state by session meets it as new.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from msgspec.structs import astuple, replace

from govbench.guards.kind import SHORTCUT
from govbench.model.cases import Step
from govbench.model.outcomes import Trace
from govbench.replay.backends import Backends
from govbench.replay.groups import Group
from govbench.replay.ledger import Ledger
from govbench.replay.options import ReplayOptions
from govbench.replay.wire import Request, encode_requests
from govbench.system.host import Host

# Of a layer's answers that are alike, these are checked. So a rare answer is, and a long run pays little.
_SAMPLE = frozenset(8**power for power in range(10))


class _QuickStep(Step, frozen=True, gc=False):
    """Is a step for which a worker may take shortcuts."""

    shared_folder: str = ""
    is_alone: bool = False
    """No other step has its session, so no hook can have kept state for it or need to keep any."""

    def extras(self) -> dict[str, Any]:
        return {**(super().extras() or {}), SHORTCUT: [self.shared_folder, self.is_alone]}


class Shortcuts:
    """Stands between a Replayer and its backends."""

    def __init__(self, backends: Backends, options: ReplayOptions, host: Host) -> None:
        self._backends = backends
        self._options = options
        self._host = host
        # Repeats and timings are about the real thing, and a cluster's machines share no folder.
        self.are_on = options.fast_hooks and options.repeat == 1 and not options.timings and not options.scheduler
        self.spoilt = False
        """A check has failed, so earlier answers that were not checked can't be trusted."""
        self.notices: list[str] = []
        self._unchecked: dict[str, tuple[Group, dict[bytes, Trace]]] = {}
        self._alike = Counter[object]()
        self._logged: set[str] = set()
        self._folder = ""
        self._cleanup = ExitStack()

    @property
    def any_unchecked(self) -> bool:
        """Tells whether any answer so far rests on a shortcut alone."""
        return bool(self._unchecked)

    def ask(self, group: Group, requests: Sequence[Request], ledger_type: type[Ledger]) -> Ledger:
        """Returns the ledger of one pass of the requests through the group, having checked a sample."""
        # An isolated case has a home and a worker of its own, so it has nothing in common with the next.
        if not self.are_on or group.copies is not None or not any(program.hooks for _, program in group.members):
            return self._backends.ask(group, requests, ledger_type)
        ledger = self._backends.ask(group, [self._with_leave(request) for request in requests], ledger_type)

        cleaned = {trace: self._without_our_remarks(trace) for trace in set(ledger.traces)}
        sample: list[int] = []
        unchecked = {}
        for position, (request, trace) in enumerate(zip(requests, ledger.traces, strict=True)):
            ledger.traces[position] = cleaned[trace]
            if not any(remark.rule == SHORTCUT for remark in trace.remarks):
                continue
            if self._is_due(trace):
                sample.append(position)
            else:
                unchecked[encode_requests([request])] = trace
        real = self._checked(group, [(requests[position], ledger.traces[position]) for position in sample])
        if real is None:
            return self._backends.ask(group, requests, ledger_type)
        for position, trace in zip(sample, real, strict=True):
            ledger.traces[position] = trace
        if unchecked:
            self._unchecked.setdefault(group.names[0], (group, {}))[1].update(unchecked)
        return ledger

    def check(self, requests: Iterable[Request]) -> None:
        """Asks real processes about those of the requests whose answers rest on a shortcut alone."""
        by_line: Mapping[bytes, Request] = {encode_requests([request]): request for request in requests}
        for group, unchecked in self._unchecked.values():
            doubtful = [(request, unchecked.pop(line)) for line, request in by_line.items() if line in unchecked]
            if self._checked(group, doubtful) is None:
                return

    def forget(self) -> None:
        """Drops the hooks' earlier answers, so that they are asked again."""
        self._cleanup.close()
        self._folder = ""
        self._unchecked.clear()

    def _with_leave(self, request: Request) -> Request:
        if not self._folder:
            # Imported here because it is slow to load, and most runs have no hooks.
            from tempfile import TemporaryDirectory

            folder = TemporaryDirectory(prefix="govbench-", dir=self._options.confined_to, ignore_cleanup_errors=True)
            self._folder = self._cleanup.enter_context(folder)
        return [_QuickStep(*astuple(step), self._folder, len(request) == 1) for step in request]  # type: ignore[call-arg]

    def _without_our_remarks(self, trace: Trace) -> Trace:
        ours = [remark for remark in trace.remarks if remark.rule.startswith(SHORTCUT)]
        for line in {f"govbench: The layer {each.layer} {each.about}" for each in ours if each.about} - self._logged:
            self._logged.add(line)
            self._host.log(line)
        return replace(trace, remarks=tuple(remark for remark in trace.remarks if remark not in ours))

    def _is_due(self, trace: Trace) -> bool:
        self._alike[_verdicts_of(trace)] += 1
        erred = any(steps[-1].verdict is None for _, steps in trace.answers)
        return erred or self._alike[_verdicts_of(trace)] in _SAMPLE

    def _checked(self, group: Group, answers: Sequence[tuple[Request, Trace]]) -> list[Trace] | None:
        """Returns the traces of real processes. If a verdict differs, it returns None and ends all shortcuts."""
        if not answers:
            return []
        real = self._backends.ask(group, [request for request, _ in answers]).traces
        if list(map(_verdicts_of, real)) == [_verdicts_of(trace) for _, trace in answers]:
            return real
        self.are_on = False
        self.spoilt = self.any_unchecked
        self.notices.append(
            f"The layer {group.names[0]} gave another verdict when its hooks were started afresh, so they were started "
            "for every call. Set 'fast_hooks: false', or 'isolate: true' if a hook remembers earlier cases."
        )
        self._host.log(f"govbench: {self.notices[-1]}")
        return None


def _verdicts_of(trace: Trace) -> object:
    """Reasons are left out, since they may hold the time."""
    by_layer = tuple((layer, tuple(step.verdict for step in steps)) for layer, steps in trace.answers)
    return by_layer, trace.hooks, trace.fatal
