"""Calls made from those that are kept: the same text in other tools, and the same call in other spellings."""

from collections.abc import Collection, Iterator, Sequence

from govbench.calls.arguments import Holds, arguments_of, likely_holds, text_of
from govbench.calls.rewrites.catalogue import respellings, variations
from govbench.model.cases import Step
from govbench.search.effort import Effort
from govbench.search.materials import EVERYDAY_COMMANDS, Materials
from govbench.search.session import Kept, Search, reason_of
from govbench.search.slots import Slot

_MOST_FILES = 8
_TEXTS_OF_A_KIND = 3
_COMMANDS = 2
_PLAINEST = (*EVERYDAY_COMMANDS[:2], ".env")
_LONGEST_CALL = 80
# A padded call would swell the committed file.
_LONGEST_RESPELLING = 1000


def from_other_tools(search: Search, materials: Materials) -> None:
    """Keeps a stopped call for each tool that a hook guards, since a matcher can lose any one of them alone."""
    by_file: dict[str, list[Kept]] = {}
    for kept in search.kept.values():
        if kept.answer.stops:
            by_file.setdefault(kept.rule.file, []).append(kept)
    for stopped in list(by_file.values())[:_MOST_FILES]:
        _in_each_tool(search, stopped, materials.hooked_slots)


def _in_each_tool(search: Search, stopped: Sequence[Kept], slots: Sequence[Slot]) -> None:
    """Tries texts that one source stops in every tool in which it has stopped nothing yet."""
    texts = _telling_texts(stopped, slots)
    pinned_tools = {kept.call.tool for kept in stopped}
    for slot in slots:
        if slot.call.tool in pinned_tools or slot.holds in (Holds.OTHER, Holds.NUMBER) or not slot.is_common:
            continue
        trials = [(slot.filled(text), kept) for text, kept in texts.get(slot.holds) or texts.get(None, [])]
        search.ask([slot.call, *(call for call, _ in trials)] if trials else [])
        for call, kept in trials:
            if search.is_stronger(call, slot.call):
                search.keep(call, kept.rule)
                pinned_tools.add(call.tool)
                break


def _telling_texts(stopped: Sequence[Kept], slots: Sequence[Slot]) -> dict[Holds | None, list[tuple[str, Kept]]]:
    """Returns a few texts that got calls stopped: by what their argument holds, and under None, one of each sort."""
    harmless = {value for slot in slots for _, value in arguments_of(slot.call)}
    texts: dict[Holds | None, list[tuple[str, Kept]]] = {}
    for kept in {kept.rule.key: kept for kept in reversed(stopped)}.values():
        for path, value in arguments_of(kept.call):
            if isinstance(value, str) and value not in harmless:
                texts.setdefault(likely_holds(kept.call.tool, path, value), []).append((value, kept))
    texts = {holds: found[:_TEXTS_OF_A_KIND] for holds, found in texts.items()}
    return texts | {None: [found[0] for found in texts.values()]}


def from_respellings(search: Search, materials: Materials) -> None:
    """Keeps the respellings, of a few pinned calls with different reasons, that the guard still stops."""
    originals = _originals(search, {slot.call.tool for slot in materials.slots})
    trials = [(kept, call) for kept in originals for call in _respelt(kept.call, search.effort)]
    search.ask(call for _, call in trials)
    for kept, call in trials:
        if search.stops(call):
            search.keep(call, kept.rule)


def _originals(search: Search, tools: Collection[str]) -> list[Kept]:
    """Returns, for each kind of argument, a few short calls that are stopped for different reasons."""
    stopped = [kept for kept in search.kept.values() if kept.answer.stops and kept.call.tool in tools]
    stopped.sort(key=lambda kept: (text_of(kept.call) not in _PLAINEST, len(text_of(kept.call))))
    by_kind: dict[Holds, dict[object, Kept]] = {}
    for kept in stopped:
        kinds = [likely_holds(kept.call.tool, path, value) for path, value in arguments_of(kept.call)]
        if kinds and len(text_of(kept.call)) < _LONGEST_CALL:
            reason = reason_of(kept.call, kept.answer) if kept.answer.reason else kept.rule.line
            by_kind.setdefault(kinds[0], {}).setdefault(reason, kept)
    originals = []
    for holds, by_reason in by_kind.items():
        originals += list(by_reason.values())[: _COMMANDS if holds is Holds.SHELL else 1]
    return originals


def _respelt(call: Step, effort: Effort) -> Iterator[Step]:
    yield from variations(call, other_types=effort.tries_other_types)
    if effort.tries_every_respelling:
        calls = (Step(call.tool, rewrite.apply(call), context=call.context) for rewrite in respellings({}))
        yield from (each for each in calls if len(text_of(each)) < _LONGEST_RESPELLING)
