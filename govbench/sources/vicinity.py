"""The literals that work together with a place in the source: those around it, and those of the code that uses it.

It goes by names and not by lines, so it is the same for a bundle that has a whole guard on one line.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from govbench.sources import shapes
from govbench.sources.files import SourceFile
from govbench.sources.rules import Literal
from govbench.sources.syntax import Node

_NAMES = {"identifier", "variable_name", "command_name"}
_SCOPES = {*shapes.FUNCTIONS, "arrow_function"}
_FEW_LITERALS = 6
_FAINTEST = 0.08
_MOST_STEPS = 4
_MOST_USES = 8
_SHORTEST_SHARED_NAME = 4
# How much of its nearness a place hands on.
_TO_A_TABLE = 0.8
_TO_A_CALLEE = 0.4
_TO_A_USER = 0.75


def vicinity_of(files: Sequence[SourceFile], places: Sequence[tuple[SourceFile, int, int]]) -> dict[Literal, float]:
    """Returns the literals near these spans of bytes, each with a nearness of at most 1, the nearest first."""
    vicinity = _Vicinity(files)
    for file, start, end in places:
        vicinity.spread_from(file.name, _node_around(file.root, start, end))
    return dict(sorted(vicinity.nearness.items(), key=lambda pair: -pair[1]))


class _Index:
    """Finds a file's literals by their place, and its tables and functions by their names."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self._literals = sorted(file.literals, key=lambda literal: literal.node.start)
        self._starts = [literal.node.start for literal in self._literals]

    def literals_in(self, node: Node) -> list[Literal]:
        return self._literals[bisect_left(self._starts, node.start) : bisect_left(self._starts, node.end)]

    @cached_property
    def mentions(self) -> dict[str, list[Node]]:
        mentions = defaultdict(list)
        for node in _names_in(self.file.root):
            mentions[node.text].append(node)
        return mentions

    @cached_property
    def imported(self) -> set[str]:
        imports = (node for node in self.file.root.children if node.type.startswith("import_"))
        return {name.text for node in imports for name in _names_in(node)}

    @cached_property
    def definitions(self) -> dict[str, Node]:
        nodes = filter(_is_a_definition, self.file.root.walk())
        return {_name_of(node): node for node in nodes}


class _Vicinity:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.nearness: dict[Literal, float] = {}
        self._indexes = {file.name: _Index(file) for file in files}

    def spread_from(self, file_name: str, node: Node, nearness: float = 1, steps: int = 0) -> None:
        index = self._indexes[file_name]
        for around in (node, *node.ancestors()):
            if around.parent is None and around is not node:
                return
            self._note(index, around, nearness)
            if around.type in shapes.PAIRS:
                # In a mapping of lists, such as each program's options, a member means nothing without its key.
                self._note(index, around.children[0], nearness)
            if _is_a_definition(around):
                self._spread_to_users(index, around, nearness, steps)
                return

    def _spread_to_users(self, index: _Index, definition: Node, nearness: float, steps: int) -> None:
        name = _name_of(definition)
        uses = [(each, use) for each in self._files_with(name, index) for use in each.mentions.get(name, ())]
        uses = [(each, use) for each, use in uses if each is not index or not definition.holds(use)][:_MOST_USES]
        handed_on = nearness * _TO_A_USER / max(len(uses), 1) ** 0.25
        for each, use in uses if steps < _MOST_STEPS and handed_on > _FAINTEST else ():
            self.spread_from(each.file.name, use, handed_on, steps + 1)

    def _note(self, index: _Index, node: Node, nearness: float, follows_calls: bool = True) -> None:
        """Notes the literals of some code and of what it names. The more it holds, the less each of them tells."""
        literals = index.literals_in(node)
        nearness /= (1 + len(literals) / _FEW_LITERALS) ** 0.5
        if nearness < _FAINTEST:
            return
        self._raise(literals, nearness)
        for name in dict.fromkeys(each.text for each in _names_in(node)):
            for home, definition in self._definitions_of(name, index)[:1]:
                if not any(each.type in _SCOPES for each in (definition, *definition.children)):
                    self._raise(home.literals_in(definition), nearness * _TO_A_TABLE)
                elif follows_calls and not (home is index and definition.holds(node)):
                    self._note(home, definition, nearness * _TO_A_CALLEE, follows_calls=False)

    def _definitions_of(self, name: str, index: _Index) -> list[tuple[_Index, Node]]:
        is_imported = name not in index.definitions and name in index.imported
        homes = self._files_with(name, index) if is_imported else [index]
        return [(home, home.definitions[name]) for home in homes if name in home.definitions]

    def _files_with(self, name: str, index: _Index) -> list[_Index]:
        """A minifier gives each file the same short names."""
        others = self._indexes.values() if len(name) >= _SHORTEST_SHARED_NAME else [index]
        return [each for each in others if name.encode() in each.file.root.source]

    def _raise(self, literals: Sequence[Literal], nearness: float) -> None:
        for literal in literals:
            self.nearness[literal] = max(nearness, self.nearness.get(literal, 0))


def _node_around(node: Node, start: int, end: int) -> Node:
    inner = next((child for child in node.children if child.start <= start and end <= child.end), None)
    return _node_around(inner, start, end) if inner else node


def _names_in(node: Node) -> Iterator[Node]:
    """A name of one small letter is a local one, whatever else has it."""
    names = (each for each in node.walk() if each.type in _NAMES)
    return (each for each in names if each.end - each.start > 1 or not each.text.islower())


def _is_a_definition(node: Node) -> bool:
    """Tells whether it is a function, or gives a value to a name that outlasts any."""
    if node.type in shapes.FUNCTIONS:
        return node.child("name") is not None
    if node.type not in shapes.ASSIGNMENTS:
        return False
    return node.children[0].text.startswith("self.") or not any(each.type in _SCOPES for each in node.ancestors())


def _name_of(definition: Node) -> str:
    return (definition.child("name") or definition.children[0]).text.removeprefix("self.")
