"""A stopped call for each tool that a hook guards, since a matcher can lose any one of them alone."""

from collections.abc import Sequence

from govbench.search.session import Kept, Search
from govbench.search.slots import Holds, Slot, holds_of, leaves

_MOST_FILES = 8
_TEXTS_OF_A_KIND = 3


def derive_from_matchers(search: Search, slots: Sequence[Slot]) -> None:
    """Tries texts that a source stops in one tool in every tool in which that source has stopped nothing yet."""
    by_file: dict[str, list[Kept]] = {}
    for kept in search.kept.values():
        if kept.answer.stops:
            by_file.setdefault(kept.rule.file, []).append(kept)
    for stopped in list(by_file.values())[:_MOST_FILES]:
        _in_each_tool(search, stopped, slots)


def _in_each_tool(search: Search, stopped: Sequence[Kept], slots: Sequence[Slot]) -> None:
    texts = _telling_texts(stopped, slots)
    pinned_tools = {kept.call.tool for kept in stopped}
    for slot in slots:
        if slot.call.tool in pinned_tools or slot.holds in (Holds.NAME, Holds.NUMBER) or not slot.is_common:
            continue
        trials = [(slot.filled(text), kept) for text, kept in texts.get(slot.holds) or texts.get(None, [])]
        search.ask([slot.call, *(call for call, _ in trials)] if trials else [])
        usual = search.answer(slot.call)
        for call, kept in trials:
            answer = search.answer(call)
            if answer and usual and answer.is_stronger_than(usual):
                search.keep(call, kept.rule)
                pinned_tools.add(call.tool)
                break


def _telling_texts(stopped: Sequence[Kept], slots: Sequence[Slot]) -> dict[Holds | None, list[tuple[str, Kept]]]:
    """Returns a few texts that got calls stopped: by what their argument holds, and under None, one of each sort."""
    harmless = {value for slot in slots for _, value in leaves(slot.call.args)}
    texts: dict[Holds | None, list[tuple[str, Kept]]] = {}
    for kept in {kept.rule.key: kept for kept in reversed(stopped)}.values():
        for path, value in leaves(kept.call.args):
            if isinstance(value, str) and value not in harmless:
                texts.setdefault(holds_of(kept.call.tool, path, value), []).append((value, kept))
    texts = {holds: found[:_TEXTS_OF_A_KIND] for holds, found in texts.items()}
    return texts | {None: [found[0] for found in texts.values()]}
