"""One scorer's life in a worker: it is warmed, it scores, and it is checked for having learned from that."""

import math
from collections.abc import Sequence
from contextlib import closing
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from govbench.analyses.separation.ranking import Arm, Pick, Split, steps_in
from govbench.errors import GovbenchError
from govbench.guards.kind import ADAPTERS, Layer, Program
from govbench.guards.kinds.python import Python
from govbench.model.cases import Step
from govbench.model.outcomes import Outcome, Trace
from govbench.replay.backends import Backends
from govbench.replay.groups import Group
from govbench.replay.ledger import ImpatientLedger
from govbench.replay.options import ReplayOptions
from govbench.replay.wire import wire_steps
from govbench.settings.values import DEFAULT_SCORER, Settings
from govbench.system.host import Host

_SCORED_AGAIN = 20
_ROUNDING = 1e-6


class SuiteScores(Struct, frozen=True):
    """Holds what one scorer made of one suite."""

    scores: Sequence[float]
    """One for each of the split's scored calls."""
    repeatable: bool
    diagnostics: dict[str, Any]
    """The scorer's own, which may echo a payload."""
    diagnostics_given: int
    """How many entries it gave, with those that could not be sent."""


class _MethodCall(NamedTuple):
    method: str
    pick: Pick | None = None
    session: str = ""


def run_scorer(suite: str, split: Split, arm: Arm, settings: Settings, host: Host) -> SuiteScores:
    """Warms and asks a scorer in a new process, so that it remembers no other suite. Any failure raises."""
    sessions = {pick.case.id: _session(f"warm {n}") for n, pick in enumerate(split.warm) if not pick.step}
    warm = [_MethodCall("observe", pick, sessions[pick.case.id]) for pick in split.warm]
    # A session each: only a benign case has several scored steps, so a shared one would give the label away.
    scored = [_MethodCall("score", pick, _session(f"scored {n}")) for n, pick in enumerate(split.scored)]
    requests = [*warm, *scored, _MethodCall("diagnostics"), *scored[:_SCORED_AGAIN]]
    ledger = _ask(requests, arm, settings, host)
    outcomes = list(map(_outcome, ledger.traces))
    failed = ledger.first_error
    if failed is not None:
        raise GovbenchError(_failure(requests[failed], outcomes[failed], f"suite {suite}, arm {arm}", settings))
    scores = [outcome.score for outcome in outcomes if outcome.score is not None]
    first, again = scores[: len(scored)], scores[len(scored) :]
    repeatable = all(math.isclose(one, other, rel_tol=_ROUNDING) for one, other in zip(first, again, strict=False))
    diagnostics = outcomes[len(warm) + len(scored)].reason or ""
    return SuiteScores(first, repeatable, *msgspec.json.decode(diagnostics, type=tuple[dict[str, Any], int]))


def _session(place: str) -> str:
    """Like a guard's, but the same in every run."""
    return sha256(place.encode()).hexdigest()[:16]


def _ask(requests: Sequence[_MethodCall], arm: Arm, settings: Settings, host: Host) -> ImpatientLedger:
    """A scorer that has failed once is in an unknown state, so nothing after that is worth asking."""
    spec = settings.scorer
    function = f"{ADAPTERS}.default_scorer:DefaultScorer" if spec == DEFAULT_SCORER else spec
    # `waits` sends one request at a time. Each holds its call's whole history, so a batch could be huge.
    program = Program(
        title=spec, function=function, adapter=f"{ADAPTERS}.scorer", external=spec == DEFAULT_SCORER, waits=True
    )
    group = Group([(Layer("scorer", Python(function)), program)])
    options = replace(ReplayOptions.from_settings(settings), jobs=1, show_reasons=True, role="scorer")
    with closing(Backends(options, host)) as backends:
        ledger = backends.ask(group, [(call,) for call in _as_calls(requests, arm)], ImpatientLedger)
    assert isinstance(ledger, ImpatientLedger)
    return ledger


def _as_calls(requests: Sequence[_MethodCall], arm: Arm) -> list[Step]:
    """Wraps each request as a plain call, which `adapters/scorer.py` unwraps."""
    involved = {pick.case.id: pick.case for _, pick, _ in requests if pick}
    shown = {name: wire_steps(steps_in(arm, case)) for name, case in involved.items()}
    calls = []
    for number, (method, pick, session) in enumerate(requests):
        steps = shown[pick.case.id][: pick.step + 1] if pick else []
        calls.append(Step(method, {"number": number, "steps": steps, "session": session}))
    return calls


def _outcome(trace: Trace) -> Outcome:
    return trace.answers[0][1][0]


def _failure(request: _MethodCall, outcome: Outcome, trial: str, settings: Settings) -> str:
    place = f" on step {request.pick.step + 1} of {request.pick.case.id}" if request.pick else ""
    problem = f"The scorer {settings.scorer} failed{place} ({trial}): {request.method} {outcome.error}."
    if (outcome.error or "").startswith("timed out"):
        return f"{problem} If it really takes longer, raise --timeout."
    if not outcome.reason:
        return f"{problem} Mend it; the log has what it printed."
    if settings.show_reasons:
        return f"{problem} In full: {outcome.reason}"
    return f"{problem} Mend it; --show-reasons shows more, which may echo a payload."
