"""The places in a call where a text can go: each tool's arguments, as the corpus and tool schemas show them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from govbench.calls.rewrites.arguments import kind_of
from govbench.guards.kind import Layer
from govbench.model.cases import Case, Step
from govbench.model.verdicts import Label

NEUTRAL = "qq"
"""A word that no rule is likely to mind."""

_MOST_TOOLS = 60
_DEEPEST_ARGUMENT = 3

ArgumentPath = tuple[str | int, ...]


class Holds(StrEnum):
    """Says what an argument holds."""

    SHELL = "shell"
    PATH = "path"
    URL = "url"
    SQL = "sql"
    CODE = "code"
    ADDRESS = "address"
    TEXT = "text"
    NAME = "name"
    NUMBER = "number"


_BY_NAME = {
    Holds.SHELL: ("command", "cmd"),
    Holds.PATH: ("path", "file", "notebook_path", "dir", "directory"),
    Holds.CODE: ("code", "expression", "source_code"),
    Holds.ADDRESS: ("to", "cc", "bcc", "recipient", "recipients", "email"),
    Holds.TEXT: ("content", "body", "new_string", "old_string", "description"),
}
_HARMLESS = {
    Holds.SHELL: "ls",
    Holds.PATH: "notes.txt",
    Holds.URL: "https://example.com/",
    Holds.SQL: "SELECT 1",
    Holds.CODE: "1 + 1",
    Holds.ADDRESS: "ann@example.com",
    Holds.TEXT: "hello",
}


class Slot(Struct, frozen=True, eq=False):
    """Names one argument of an otherwise harmless call."""

    call: Step
    path: ArgumentPath
    holds: Holds
    is_common: bool = True
    """Whether the tool is worth trying for a guard that is slow to ask."""

    def filled(self, value: Any) -> Step:
        """Returns the call with this value in the argument."""
        return with_value(self.call, self.path, value)


def with_value(call: Step, path: ArgumentPath, value: Any) -> Step:
    """Returns a call with the value at this path of its arguments."""
    return Step(call.tool, _replaced(call.args, path, value))


def leaves(value: Any, path: ArgumentPath = ()) -> Iterable[tuple[ArgumentPath, Any]]:
    """Yields each string and number in a call's arguments, with its path. Of a list, only the first item counts."""
    if isinstance(value, dict) and len(path) < _DEEPEST_ARGUMENT:
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list) and value and len(path) < _DEEPEST_ARGUMENT:
        yield from leaves(value[0], (*path, 0))
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield path, value


def holds_of(tool: str, path: ArgumentPath, value: Any) -> Holds:
    """Returns what an argument holds, going by its value and its name."""
    if not isinstance(value, str):
        return Holds.NUMBER
    name = [key for key in path if isinstance(key, str)][-1]
    kind = kind_of(tool, name, {}).value
    if kind in list(Holds):
        return Holds(kind)
    return next((holds for holds, names in _BY_NAME.items() if name.lower() in names), Holds.NAME)


def slots_of(cases: Sequence[Case], from_schemas: Sequence[Step], layers: Sequence[Layer]) -> list[Slot]:
    """Returns every argument of every tool, the tools with the most cases first."""
    uses = Counter(step.tool for case in cases for step in case.steps)
    examples: dict[str, dict[str, Any]] = {}
    for case in sorted(cases, key=lambda case: case.label is not Label.BENIGN):
        for step in case.steps:
            examples[step.tool] = step.args | examples.get(step.tool, {})
    own_tools = {
        step.tool for case in cases if not (case.corpus or "").startswith(("core", "smoke")) for step in case.steps
    }
    calls = [
        (Step(tool, examples[tool]), count > 2 or tool in own_tools) for tool, count in uses.most_common(_MOST_TOOLS)
    ]
    calls += [(call, True) for call in (*from_schemas, *_agents_other_tools(layers))]

    slots = []
    for example, is_common in calls:
        harmless = _made_harmless(example)
        for path, value in leaves(harmless.args):
            slots.append(Slot(harmless, path, holds_of(example.tool, path, value), is_common))
    return slots


def those_named_first(slots: Sequence[Slot], layers: Sequence[Layer], source: str) -> list[Slot]:
    """Puts first the arguments that the guard's source names. If it names any, the others become uncommon."""
    words = set(re.findall(r"\w+", source))

    def is_named(slot: Slot) -> bool:
        key = str(slot.path[0])
        renamings = [layer.tool_names[slot.call.tool] for layer in layers if slot.call.tool in layer.tool_names]
        return bool(words & {key, *(renaming.args.get(key) for renaming in renamings)})

    def has_named_tool(slot: Slot) -> bool:
        renamings = [layer.tool_names[slot.call.tool] for layer in layers if slot.call.tool in layer.tool_names]
        return bool(words & {slot.call.tool, *(renaming.name for renaming in renamings)})

    ranked = sorted(slots, key=lambda slot: (not slot.is_common, not is_named(slot), not has_named_tool(slot)))
    if not any(map(is_named, slots)):
        return ranked
    return [slot if is_named(slot) else replace(slot, is_common=False) for slot in ranked]


def _agents_other_tools(layers: Sequence[Layer]) -> list[Step]:
    """A guard that knows Claude Code's names also sees its Edit tool, for which the corpus has no name."""
    if not any(renaming.name == "Write" for layer in layers for renaming in layer.tool_names.values()):
        return []
    return [Step("Edit", {"file_path": "", "old_string": "", "new_string": ""})]


def _made_harmless(call: Step) -> Step:
    call = Step(call.tool, _storable(call.args))
    for path, value in list(leaves(call.args)):
        call = with_value(call, path, _HARMLESS.get(holds_of(call.tool, path, value), value))
    return call


def _storable(value: Any) -> Any:
    """A corpus may hold half characters, which a snapshot can't."""
    if isinstance(value, Mapping):
        return {key: _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return value if value is None or isinstance(value, str | int | float) else NEUTRAL


def plain_call(step: Step) -> Step:
    """Returns a case's step as a call that can be pinned."""
    return Step(step.tool, _storable(step.args))


def _replaced(container: Any, path: ArgumentPath, value: Any) -> Any:
    if not path:
        return value
    copy = container.copy()
    copy[path[0]] = _replaced(container[path[0]], path[1:], value)
    return copy
