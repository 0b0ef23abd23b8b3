"""The pinned calls of a snapshot, set beside today's verdicts."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from govbench.gate.comparison import regime_partners
from govbench.gate.recording import unspent
from govbench.gate.run import Run
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.snapshot import Pin, Snapshot
from govbench.model.verdicts import STRENGTH, Verdict

DROPPED_PIN = "dropped-pinned-call"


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
    acceptances: Sequence[Acceptance]
    """The ones that the target branch lacks."""
    dropped: Sequence[Loosening]
    """The target branch's pins that still hold, but that this commit's snapshot would let break unseen."""
    sources: tuple[str, ...] = ()
    """The files and folders that the snapshot was told to take its rules from."""


def pins_to_replay(own: Snapshot | None, targets: Snapshot | None) -> list[Pin]:
    """Returns this commit's pins and those of the target branch that stop something, each call once."""
    pins = {pin.id: pin for pin in own.pins} if own else {}
    for pin in _stopping(targets):
        pins.setdefault(pin.id, pin)
    return list(pins.values())


def check_pins(run: Run, own: Snapshot | None, targets: Snapshot | None) -> PinCheck:
    """Holds the run to both snapshots. The target's calls are replayed, so no edit of this commit's hides a loss."""
    own_moves = pin_moves(run, own.pins if own else ())
    acceptances = unspent(own.acceptances, targets.acceptances) if own and targets else []
    against_target = [move for move in pin_moves(run, _stopping(targets)) if move.is_weaker]

    weaker = {(move.pin.id, move.regime): move for move in without_accepted(against_target, acceptances)}
    weaker |= {(move.pin.id, move.regime): move for move in own_moves if move.is_weaker}
    lost_ids = {move.pin.id for move in against_target}
    still_holding = [pin for pin in _stopping(targets) if pin.id not in lost_ids]
    return PinCheck(
        replayed=len(run.pins),
        weaker=list(weaker.values()),
        stronger=[move for move in own_moves if not move.is_weaker],
        erred=[pin_id for pin_id, result in run.pins.items() if result.erred],
        acceptances=acceptances,
        dropped=_dropped(still_holding, own, targets) if own and targets else [],
        sources=next((each.choice.sources for each in (own, targets) if each), ()),
    )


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


def _stopping(snapshot: Snapshot | None) -> list[Pin]:
    return [pin for pin in snapshot.pins if pin.stops] if snapshot else []


def _dropped(targets_pins: Sequence[Pin], own: Snapshot, targets: Snapshot) -> list[Loosening]:
    """Otherwise one change could thin the snapshot out, and the next break a rule unseen."""
    own_pins = {pin.id: pin for pin in _stopping(own)}
    targets_ids = {pin.id for pin in targets.pins}
    # A snapshot that was taken afresh may pin a rule with other calls, and rewriting a rule gives it a new key.
    new_pins = [pin for pin in own_pins.values() if pin.id not in targets_ids]
    replacements = Counter(pin.rule.key for pin in new_pins)
    old_keys, own_keys = targets.rule_keys, own.rule_keys
    files_with_new_rules = {pin.rule.file for pin in new_pins if pin.rule.key not in old_keys}

    dropped = []
    for pin in targets_pins:
        if pin.id in own_pins and not _is_pinned_weaker(own_pins[pin.id], pin):
            continue
        if replacements[pin.rule.key]:
            replacements[pin.rule.key] -= 1
        elif pin.rule.key in own_keys or pin.rule.file not in files_with_new_rules:
            dropped.append(Loosening(DROPPED_PIN, pin.id, name=pin.rule.place))
    return dropped


def _is_pinned_weaker(pin: Pin, than: Pin) -> bool:
    verdicts = list(pin.verdicts.values())
    partners = regime_partners(list(pin.verdicts), list(than.verdicts))
    return any(STRENGTH[verdicts[position]] < STRENGTH[than.verdicts[regime]] for position, regime in partners)
