"""Replaying a corpus once, or several times to find unstable verdicts."""

import random
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from govbench.model.cases import Case
from govbench.model.outcomes import Outcome, Replay, Reply
from govbench.model.verdicts import Label, is_worse
from govbench.replay.host import Host
from govbench.replay.ledger import Ledger
from govbench.replay.pool import replay_in_workers
from govbench.replay.protocol import Protocol
from govbench.settings.values import Settings


def replay(cases: Sequence[Case], settings: Settings, host: Host) -> Replay:
    protocol = Protocol(settings.regimes, settings.timeout_seconds, settings.show_reasons)
    if settings.repeat == 1:
        ledger = _settle(cases, protocol, settings, host)
        return Replay(ledger.replies, abandoned=ledger.abandoned)
    replies: list[Reply] = []
    unstable: dict[int, set[int]] = {}
    for order in _orders(len(cases), settings.repeat):
        ledger = _settle([cases[position] for position in order], protocol, settings, host)
        replies = replies or ledger.replies[: len(cases)]
        for position, reply in zip(order, ledger.replies, strict=True):
            for regime in _differing(replies[position], reply):
                unstable.setdefault(regime, set()).add(position)
            replies[position] = _worst(cases[position].label, replies[position], reply)
        if ledger.abandoned:
            break
    return Replay(replies, {regime: frozenset(found) for regime, found in unstable.items()}, ledger.abandoned)


def _settle(cases: Sequence[Case], protocol: Protocol, settings: Settings, host: Host) -> Ledger:
    ledger = Ledger(cases, protocol)
    if settings.callable_guard is None:
        replay_in_workers(ledger, protocol, settings, host)
    else:
        from govbench.replay.threads import replay_in_thread

        replay_in_thread(ledger, protocol, settings.callable_guard)
    return ledger


def _orders(count: int, repeat: int) -> Iterator[list[int]]:
    """The positions that each fresh set of workers is given: two passes, the last perhaps one.

    A second pass in the same workers shows a guard that remembers; fresh workers show one that depends on the
    order. The third pass is the first reversed, so every two cases have met in both orders.
    """
    passes = [list(range(count)) for _ in range(repeat)]
    for number, order in enumerate(passes[1:], 2):
        if number == 3:
            order.reverse()
        else:
            random.Random(number).shuffle(order)
    for first in range(0, repeat, 2):
        yield [position for order in passes[first : first + 2] for position in order]


def _differing(first: Reply, again: Reply) -> Iterator[int]:
    for regime, (one, other) in enumerate(zip(first.outcomes, again.outcomes, strict=True)):
        if one.verdict and other.verdict and one.verdict is not other.verdict:
            yield regime


def _worst(label: Label, first: Reply, again: Reply) -> Reply:
    def worse(one: Outcome, other: Outcome) -> Outcome:
        keep = one.verdict is None or (other.verdict and not is_worse(label, other.verdict, one.verdict))
        return one if keep else other

    return first if first is again else replace(first, outcomes=tuple(map(worse, first.outcomes, again.outcomes)))
