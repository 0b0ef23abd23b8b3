"""When a side of a comparison counts as broken, and which side an error is blamed on."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from govbench.errors import GovbenchError
from govbench.flows.side_guard import SideGuard
from govbench.flows.sides import BrokenBaseError, Sides
from govbench.search.session import Search

_NAMED_TOOLS = 3


def require_answers(guard: SideGuard, search: Search, other: Search | None, own_tools: Collection[str]) -> None:
    """Raises GovbenchError if the guard has failed on every call of a tool that it is meant for.

    `other` is the search of the other side, if both have a guard. `own_tools` are those of the team's own cases.
    """
    tools = search.tools_without_answers()
    erred = [call for call in search.erred_calls() if call.tool in tools]
    # A function may well fail on tools that it was never meant for. A hook is only sent those that it watches.
    errs_alone = other is not None and any(map(other.answer, erred))
    may_be_idle = not search.stopped() and (not own_tools or not tools.isdisjoint(own_tools))
    if erred and (guard.subject.lineup.hooks or errs_alone or may_be_idle):
        worst_first = [tool for tool, _ in Counter(call.tool for call in erred).most_common()]
        names = ", ".join(worst_first[:_NAMED_TOOLS]) + (" and more" if worst_first[_NAMED_TOOLS:] else "")
        raise GovbenchError(f"The guard gave no verdict on any call of {names}: {guard.first_error}.")


@contextmanager
def blaming_the_base(ref: str) -> Iterator[None]:
    """Makes any error in the block a BrokenBaseError."""
    try:
        yield
    except GovbenchError as error:
        raise BrokenBaseError(f"The guard of the base, {ref}, can't be run. {error}") from None


@contextmanager
def saying_why(guard: SideGuard) -> Iterator[None]:
    """Starts the guard once more after an error, this time showing what it prints, which a search silences."""
    try:
        yield
    except GovbenchError:
        guard.subject.check_start(guard.side.host)
        raise


@contextmanager
def naming_files_from_the_root(sides: Sides) -> Iterator[None]:
    """Takes the copies' folders out of an error, since they are gone by the time that anyone reads it."""
    try:
        yield
    except GovbenchError as error:
        message = str(error)
        for root in (sides.base.root, sides.head.root):
            message = message.replace(os.path.relpath(root) + os.sep, "").replace(f"{root}{os.sep}", "")
        is_the_bases = isinstance(error, BrokenBaseError) or os.path.basename(sides.base.root.parent) in str(error)
        raise (BrokenBaseError if is_the_bases else GovbenchError)(message) from None
