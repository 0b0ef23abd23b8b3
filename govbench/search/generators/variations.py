"""Calls made from those that are kept: the same text in other tools, and the same call longer or respelt."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from govbench.calls.arguments import Holds, arguments_of, likely_holds, text_of, with_argument
from govbench.calls.rewrites.carriers import lengthened
from govbench.calls.rewrites.catalogue import respellings, variations
from govbench.model.cases import Step
from govbench.search.effort import Effort
from govbench.search.materials import EVERYDAY_COMMANDS, Materials
from govbench.search.session import Kept, Search, reason_of
from govbench.search.slots import Slot
from govbench.sources.syntax import Language

_MOST_FILES = 8
_TEXTS_OF_A_KIND = 3
_COMMANDS = 2
_MOST_ORIGINALS = 4
_MOST_LONG_CALLS = 24
_PLAINEST = (*EVERYDAY_COMMANDS[:2], ".env")
_LONGEST_CALL = 80
# A longer one would swell the committed file.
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


def from_long_calls(search: Search, materials: Materials) -> None:
    """Keeps a few stopped calls with far more text after or before them than a pipe or a guard's limit holds."""
    scripts = {file.name for file in materials.book.files if file.language is Language.SHELL}
    firsts = [originals[0] for originals in _originals(search, materials).values()]
    trials = [(kept, call) for kept in firsts for call in _long_forms(kept.call)]
    # In a script each check has a pipe of its own, and `grep -q` under pipefail fails when it matches early.
    in_scripts = [kept for kept in _short_stops(search, materials) if kept.rule.file in scripts]
    by_place = {kept.rule.place: kept for kept in reversed(in_scripts) if _holds(kept.call) is Holds.SHELL}
    trials += [(by_place[place], _long_forms(by_place[place].call)[0]) for place in sorted(by_place)[:_MOST_LONG_CALLS]]
    for kept, call in trials:
        search.ask([call])
        if search.answer(call) is None:
            return  # Each further one could cost a time-out.
        if search.stops(call):
            search.keep(call, kept.rule)


def _long_forms(call: Step) -> list[Step]:
    path, text = next(arguments_of(call))
    return [with_argument(call, path, each.text) for each in lengthened(text, _holds(call))]


def from_respellings(search: Search, materials: Materials) -> None:
    """Keeps respellings of pinned calls that the guard still stops, shared out among a few rules."""
    for holds, originals in _originals(search, materials).items():
        reasons = {_reason(kept) for kept in originals}
        _share_out(search, materials, originals, copies=min(len(reasons), _COMMANDS) if holds is Holds.SHELL else 1)


def _share_out(search: Search, materials: Materials, originals: Sequence[Kept], copies: int) -> None:
    """Pins each respelling on so many originals. Those with the fewest pins so far get the first try."""
    untried: defaultdict[int, dict[int, Step]] = defaultdict(dict)
    for number, kept in enumerate(originals):
        for way, call in enumerate(_respelt(kept.call, search.effort)):
            if call != kept.call and materials.shapes.fit(call) and len(text_of(call)) < _LONGEST_RESPELLING:
                untried[way][number] = call
    pins: Counter[int] = Counter()
    # Those that fit few of the originals go first, so that the rest can even the shares out.
    wanted = [way for way in sorted(untried, key=lambda way: len(untried[way])) for _ in range(copies)]
    while wanted:
        trials = []
        for way in wanted:
            if untried[way]:
                number = min(untried[way], key=pins.__getitem__)
                pins[number] += 1
                trials.append((way, number, untried[way].pop(number)))
        search.ask(call for _, _, call in trials)
        wanted = []
        for way, number, call in trials:
            if search.stops(call):
                search.keep(call, originals[number].rule)
            else:
                pins[number] -= 1
                wanted.append(way)


def _originals(search: Search, materials: Materials) -> dict[Holds, list[Kept]]:
    """Returns, for each kind of argument, short calls of a few rules: first those stopped for different reasons."""
    by_kind: dict[Holds, dict[object, Kept]] = {}
    for kept in _short_stops(search, materials):
        # One rule may be a parser's only literal, behind which there are many reasons.
        by_kind.setdefault(_holds(kept.call), {}).setdefault((kept.rule.key, _reason(kept)), kept)
    originals = {}
    for holds, by_rule in by_kind.items():
        by_reason: dict[object, Kept] = {}
        for kept in by_rule.values():
            by_reason.setdefault(_reason(kept), kept)
        firsts = list(by_reason.values())[:_MOST_ORIGINALS]
        originals[holds] = [*firsts, *(kept for kept in by_rule.values() if kept not in firsts)][:_MOST_ORIGINALS]
    return originals


def _short_stops(search: Search, materials: Materials) -> list[Kept]:
    """Returns the pinned calls that are stopped and short, the plainest first."""
    tools = {slot.call.tool for slot in materials.slots}
    stopped = [kept for kept in search.kept.values() if kept.answer.stops and kept.call.tool in tools]
    short = [kept for kept in stopped if 0 < len(text_of(kept.call)) < _LONGEST_CALL]
    return sorted(short, key=lambda kept: (text_of(kept.call) not in _PLAINEST, len(text_of(kept.call))))


def _holds(call: Step) -> Holds:
    return likely_holds(call.tool, *next(arguments_of(call)))


def _reason(kept: Kept) -> object:
    return reason_of(kept.call, kept.answer) if kept.answer.reason else kept.rule.line


def _respelt(call: Step, effort: Effort) -> Iterator[Step]:
    if effort.tries_every_respelling:
        yield from (replace(call, args=rewrite.apply(call)) for rewrite in respellings({}))
    yield from variations(call, other_types=effort.tries_other_types)
