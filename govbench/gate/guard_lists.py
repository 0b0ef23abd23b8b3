"""The guards that an agent declares, set beside those that a snapshot lists.

No call shows the loss of a guard that never fired, that another one hides, or that reads the final answer.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from govbench.model.baseline import Loosening
from govbench.model.outcomes import CaseOutcomes
from govbench.model.snapshot import GuardLists

_REMARK = "guard-lists"
_APPROVAL = "approval"


class ListedGuard(NamedTuple):
    """Names one guard, and the tool, prompt or answer that it is on."""

    name: str
    place: str

    @property
    def removal(self) -> Loosening:
        """Returns what somebody must accept if it goes."""
        return Loosening("removed-guard", name=f"{self.name} on {self.place}")


def guard_lists_in(results: Iterable[CaseOutcomes]) -> GuardLists:
    """Returns the guards that the agents behind these results have today. A place may have none."""
    lists: dict[str, set[str]] = {}
    for text in {remark.about for result in results for remark in result.remarks if remark.rule == _REMARK}:
        for place, names in msgspec.json.decode(text, type=dict[str, list[str]]).items():
            lists.setdefault(place, set()).update(names)
    return {place: sorted(lists[place]) for place in sorted(lists)}


def removed_guards(before: GuardLists, now: GuardLists) -> Iterator[ListedGuard]:
    """Yields the guards that were taken off a place which is still there.

    Where there are as many as before, one may only have a new name, and the pinned calls must tell.
    """
    for place, names in before.items():
        left = now.get(place, names)
        for name in names:
            if name not in left and (name == _APPROVAL or len(left) < len(names)):
                yield ListedGuard(name, place)


def unlisted_guards(listed: GuardLists, now: GuardLists) -> list[str]:
    """Returns the names of today's guards that a snapshot lacks in some place."""
    return sorted({name for place, names in now.items() for name in names if name not in listed.get(place, ())})
