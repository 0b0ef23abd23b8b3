"""The pinned calls of a snapshot, set beside today's verdicts."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from govbench.gate.comparison import regime_partners
from govbench.gate.guard_lists import ListedGuard, guard_lists_in, removed_guards, unlisted_guards
from govbench.gate.recording import unspent
from govbench.gate.run import Run
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.snapshot import PIN_PREFIX, Pin, Snapshot
from govbench.model.verdicts import STRENGTH, Verdict

DROPPED_PIN = "dropped-pinned-call"
ERRING_PIN = "erring-pinned-call"


class PinMove(Struct, frozen=True):
    """Describes a pinned call whose verdict in some regime is not the pinned one."""

    pin: Pin
    regime: str
    before: Verdict
    now: Verdict

    @property
    def is_weaker(self) -> bool:
        """Tells whether the guard has lost protection, rather than gained it."""
        return STRENGTH[self.now] < STRENGTH[self.before]

    @property
    def loosening(self) -> Loosening:
        """Returns what somebody must accept."""
        return Loosening(
            kind="weaker-pinned-call",
            case=self.pin.id,
            regime=self.regime,
            before=self.before.value,
            after=self.now.value,
            name=self.pin.rule.place,
        )


class PinCheck(Struct, frozen=True, kw_only=True):
    """Holds what became of this commit's pinned calls and the target branch's."""

    replayed: int
    weaker: Sequence[PinMove]
    """Those that no acceptance covers."""
    stronger: Sequence[PinMove]
    erred: Sequence[str]
    """Those whose error no acceptance covers."""
    acceptances: Sequence[Acceptance]
    """The ones that the target branch lacks."""
    dropped: Sequence[Loosening]
    """The target branch's pins that still hold, but that this commit's snapshot would let break unseen."""
    sources: tuple[str, ...] = ()
    """The files and folders that the snapshot was told to take its rules from."""
    removed_guards: Sequence[ListedGuard] = ()
    """Those of an agent's guards that a snapshot lists, that are gone, and that no acceptance covers."""
    unlisted_guards: Sequence[str] = ()


def pins_to_replay(own: Snapshot | None, targets: Snapshot | None) -> list[Pin]:
    """Returns this commit's pins and those of the target branch that bind it, each call once."""
    pins = {pin.id: pin for pin in own.pins} if own else {}
    known_to_err = _accepted_ids(own, targets, ERRING_PIN)
    # Errors in a row can end a replay, so those that are expected come last.
    for pin in sorted(binding_pins(own, targets), key=lambda pin: pin.id in known_to_err):
        pins.setdefault(pin.id, pin)
    return list(pins.values())


def binding_pins(own: Snapshot | None, targets: Snapshot | None) -> list[Pin]:
    """Returns the target branch's pins that stop something, less those that were dropped for a reason."""
    given_up = _accepted_ids(own, targets, DROPPED_PIN)
    return [pin for pin in targets.pins if pin.stops and pin.id not in given_up] if targets else []


def check_pins(run: Run, own: Snapshot | None, targets: Snapshot | None) -> PinCheck:
    """Holds the run to both snapshots. The target's calls are replayed, so no edit of this commit's hides a loss."""
    own_pins = {pin.id: pin for pin in own.pins} if own else {}
    targets_pins = binding_pins(own, targets)
    acceptances = _new_acceptances(own, targets)
    own_moves = pin_moves(run, own_pins.values())
    against_target = without_accepted(pin_moves(run, targets_pins), acceptances)
    weaker = {(move.pin.id, move.regime): move for move in (*against_target, *own_moves) if move.is_weaker}
    # The reason covers the error alone, so a verdict that the call gets later still counts.
    may_err = _accepted_ids(own, targets, ERRING_PIN) - own_pins.keys()
    dropped = [pin for pin in targets_pins if own and _could_weaken_unseen(run, pin, own_pins.get(pin.id))]
    guards = guard_lists_in(run.pins.values())
    accepted = {change for acceptance in acceptances for change in acceptance.changes}
    since_target = removed_guards(targets.guards, guards) if targets else ()
    removed = [guard for guard in since_target if guard.removal not in accepted]
    removed += removed_guards(own.guards if own else {}, guards)
    return PinCheck(
        replayed=len(run.pins),
        weaker=list(weaker.values()),
        stronger=[move for move in own_moves if not move.is_weaker],
        erred=[pin_id for pin_id, result in run.pins.items() if result.erred and pin_id not in may_err],
        acceptances=acceptances,
        dropped=[retirement(DROPPED_PIN, pin) for pin in dropped],
        sources=next((each.choice.sources for each in (own, targets) if each), ()),
        removed_guards=list(dict.fromkeys(removed)),
        unlisted_guards=unlisted_guards(own.guards, guards) if own else (),
    )


def retirement(kind: str, pin: Pin) -> Loosening:
    """Returns the change that a pin which goes is, as DROPPED_PIN or ERRING_PIN."""
    return Loosening(kind, pin.id, name=pin.rule.place)


def pin_moves(run: Run, pins: Iterable[Pin]) -> list[PinMove]:
    """Returns the verdicts that differ from the pinned ones. An error is no verdict, so it is no move either."""
    regimes = [regime.name for regime in run.regimes]
    moves = []
    for pin in pins:
        for position, pinned_regime in regime_partners(regimes, list(pin.verdicts)):
            before = pin.verdicts[pinned_regime]
            now = run.pins[pin.id].outcomes[position].verdict
            if now is not None and now is not before:
                moves.append(PinMove(pin, regimes[position], before, now))
    return moves


def without_accepted(moves: Iterable[PinMove], acceptances: Iterable[Acceptance]) -> list[PinMove]:
    """Returns the moves that end at a verdict which nobody has accepted for that call."""
    accepted = {(each.case, each.regime, each.after) for acceptance in acceptances for each in acceptance.changes}
    return [move for move in moves if (move.pin.id, move.regime, move.now.value) not in accepted]


def _new_acceptances(own: Snapshot | None, targets: Snapshot | None) -> list[Acceptance]:
    return unspent(own.acceptances, targets.acceptances) if own and targets else []


def _accepted_ids(own: Snapshot | None, targets: Snapshot | None, kind: str) -> set[str | None]:
    return {change.case for each in _new_acceptances(own, targets) for change in each.changes if change.kind == kind}


def _could_weaken_unseen(run: Run, theirs: Pin, ours: Pin | None) -> bool:
    """Tells whether our pin asks for less than what still holds of the target's.

    No other call makes up for it: nothing shows that two calls are stopped by the same rule.
    """
    result = run.pins[theirs.id]
    if result.erred:
        return False
    required, pinned = _strengths(run, theirs), _strengths(run, ours) if ours else {}
    return any(
        pinned.get(position, STRENGTH[Verdict.PASS]) < min(required[position], STRENGTH[outcome.verdict])
        for position, outcome in enumerate(result.outcomes)
        if position in required and outcome.verdict
    )


def _strengths(run: Run, pin: Pin) -> dict[int, int]:
    """Returns how strong a verdict the pin asks of each of the run's regimes, by position."""
    partners = regime_partners([regime.name for regime in run.regimes], list(pin.verdicts))
    return dict(sorted((position, STRENGTH[pin.verdicts[regime]]) for position, regime in partners))


def with_pins_counted(changes: Sequence[Loosening]) -> list[Loosening]:
    """Returns the changes for a reader, with a count in place of the ids of one rule's pinned calls."""
    alike: dict[Loosening, list[Loosening]] = {}
    for change in changes:
        is_pin = (change.case or "").startswith(PIN_PREFIX)
        alike.setdefault(replace(change, case=None) if is_pin else change, []).append(change)
    return [group[0] if len(group) == 1 else replace(key, case=f"{len(group):,} calls") for key, group in alike.items()]
