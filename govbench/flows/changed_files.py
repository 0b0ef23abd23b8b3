"""Reading a change for the comparison: whether it can touch the guard at all, and if so, its edits and grants."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.flows.found import agent_layers
from govbench.flows.sides import BrokenBaseError, Side, Sides, runs_code, sources_of
from govbench.guards.agents.agent_kind import AgentKind, ProjectKind
from govbench.guards.files import Checkout
from govbench.model.arguments import texts_in
from govbench.model.changes import GrantChange
from govbench.search.directed.edits import Edit, FileVersion, edits_between
from govbench.settings.values import Settings
from govbench.sources.bearing import files_that_may_matter, is_test, lists_dependencies
from govbench.sources.files import SourceFile, WhyUnread, load_source
from govbench.sources.find import Sources
from govbench.store.commit import Commit
from govbench.system.host import Host
from govbench.system.privacy import WhyPrivate

_LARGEST_TEXT_BYTES = 2**20
_MOST_TEST_FILES = 20
_FUNCTION = re.compile(r"(?!builtin:)[\w.]+:(?P<name>\w+)[\w.]*")
_RULE_TEXTS = ("", ".txt", ".list", ".lst", ".conf", ".cfg", ".ini", ".csv", ".tsv", ".cedar", ".patterns")


class ChangedFiles(Struct, frozen=True, kw_only=True):
    """Holds what a change does to the files that may bear on the guard."""

    edits: Sequence[Edit]
    test_edits: Sequence[Edit]
    grants: Sequence[GrantChange]
    edits_code: bool
    read: Sequence[str]
    unread: Sequence[str]
    bearing: Collection[str]
    """Every changed file that may bear on the guard, whether or not it was read."""


def leaves_guard_alone(settings: Settings, commit: Commit, host: Host) -> bool:
    """Tells whether the working tree's guard is surely the base's. It starts no guard, and copies nothing."""
    changed = commit.changed_files()
    if changed is None or not settings.layers:
        return False
    if not changed and settings.file is None and all(isinstance(each.kind, ProjectKind) for each in settings.layers):
        # Agents that were found can't be a typo, and what their hooks might read matters only once a file differs.
        return True
    sources = sources_of(settings, host)
    is_all_read = all(file.why is WhyUnread.SYNTAX_ERROR or isinstance(file.why, WhyPrivate) for file in sources.unread)
    return is_all_read and _is_surely_there(settings, sources) and not _bearing(changed, settings, sources, commit.root)


def read_change(sides: Sides, commit: Commit) -> ChangedFiles:
    """Returns the edits of the guard's files and of tests, and the declared grants that changed."""
    _refuse_shared_code(sides, commit)
    grants = _changed_grants(sides)
    grant_files = {grant.file for grant in grants}
    both = sides.base, sides.head
    bearing = {name for side in both for name in _bearing(sides.changed, side.settings, side.sources, side.root)}
    # A file that moved counts under its new name.
    changed = [name for name in sides.changed if name not in sides.renamed.values()]
    read = [name for name in changed if _holds_rules(name, sides, may_matter=name in bearing and not is_test(name))]
    others = [name for name in changed if name not in read and name not in grant_files]
    tests = list(filter(is_test, others))[:_MOST_TEST_FILES]
    return ChangedFiles(
        edits=[edit for name in read for edit in _edits_of(name, sides)],
        test_edits=[edit for name in tests for edit in _edits_of(name, sides)],
        grants=grants,
        edits_code=not _changes_only_declared_rules(sides, bearing - grant_files),
        read=sorted({*read, *grant_files}),
        unread=[name for name in others if name in bearing and not is_test(name)],
        bearing=bearing,
    )


def _holds_rules(name: str, sides: Sides, may_matter: bool) -> bool:
    """Besides the known sources, that is the settings, code beside a source, and a list that a source names."""
    for side in (sides.base, sides.head):
        own, settings, path = side.own_files, side.settings, side.root / name
        if name in own or sides.renamed.get(name) in own:
            return True
        is_settings = settings.file is not None and path == settings.folder / settings.file.name
        code = [file.path for file in own.values() if not file.language.is_data and file.path.parent != side.root]
        is_beside = any(each.suffix == path.suffix and path.is_relative_to(each.parent) for each in code)
        is_named = any(os.fsencode(path.name) in file.root.source for file in own.values())
        if may_matter and (is_settings or is_beside or (is_named and path.suffix in _RULE_TEXTS)):
            return True
    return False


def notices_about(change: ChangedFiles, sides: Sides) -> list[str]:
    """Says what both sides had in common that a reader may think was compared."""
    notices = []
    lists = [name for name in change.unread if lists_dependencies(name)]
    if lists and change.edits_code:
        notices.append(
            f"Both sides ran with the packages that are installed here, so {', '.join(lists)} was not compared."
        )
    return notices + list(dict.fromkeys(file.notice for file in sides.head.sources.unread))


def _is_surely_there(settings: Settings, sources: Sources) -> bool:
    """A program that is no script may depend on anything, and a mistyped name must not pass for an unchanged guard."""
    code = "".join(file.root.text for file in sources.files if not file.language.is_data)
    specs = filter(None, map(_FUNCTION.fullmatch, _texts_of_layers(settings)))
    functions = [spec["name"] for spec in specs]
    return not runs_code(settings) or (bool(code) and all(re.search(rf"\b{name}\b", code) for name in functions))


def _texts_of_layers(settings: Settings) -> list[str]:
    return texts_in([to_builtins(layer.kind) for layer in settings.used_layers()])


def _bearing(changed: Sequence[str], settings: Settings, sources: Sources, root: Path) -> list[str]:
    inputs = [path.resolve() for layer in settings.used_layers() for path in layer.input_paths(settings.folder)]
    paths = [*inputs, *(file.path for file in sources.files), *(file.path for file in sources.unread)]
    names = {str(path.relative_to(root)) for path in paths if path.is_relative_to(root)}
    names |= {name for name in changed for path in inputs if (root / name).is_relative_to(path)}
    if settings.file:
        names.add(os.path.relpath(settings.folder / settings.file.name, root))
    # Permission rules name many paths, and open none.
    texts = [file.root.text for file in sources.files if runs_code(settings)]
    texts += _texts_of_layers(settings)
    return files_that_may_matter(changed, names, " ".join(texts))


def _refuse_shared_code(sides: Sides, commit: Commit) -> None:
    """A comparison in which the base runs the working tree's code would find nothing, whatever changed."""
    sources = sides.base.sources
    paths = [*(file.path for file in sources.files), *(file.path for file in sources.unread)]
    for name in (path.relative_to(commit.root) for path in paths if path.is_relative_to(commit.root)):
        if any(name.is_relative_to(each) for each in sides.changed):
            raise BrokenBaseError(f"The base's guard would load the working tree's {name}, by a link or a full path.")
    declared = (layer.kind.declared_inputs(sides.base.settings.folder) for layer in sides.base.settings.used_layers())
    words = {word for each in declared for command in each.commands for word in command}
    for file in sides.base.sources.unread:
        is_started = any(
            (sides.base.settings.folder / word).resolve() == file.path for word in words if "\0" not in word
        )
        if is_started and file.path.is_relative_to(commit.root):
            name = file.path.relative_to(commit.root)
            raise BrokenBaseError(f"The guard starts {name}, which is not committed, so the base has no version of it.")


def _changed_grants(sides: Sides) -> list[GrantChange]:
    before, after = sides.base.settings, sides.head.settings
    kinds = [layer.kind for layer in (*after.used_layers(), *before.used_layers())]
    unlisted = []
    if any(isinstance(kind, ProjectKind) for kind in kinds):
        # Settings for one coding agent must not let a change give another its first grant unseen.
        found = [layer.kind for side in (after, before) for layer in agent_layers(side.folder)]
        unlisted = [kind for kind in found if type(kind) not in map(type, kinds)]
    every_kind = [*kinds, *unlisted]
    grants: dict[object, GrantChange] = {}
    for kind in (kind for number, kind in enumerate(every_kind) if kind not in every_kind[:number]):
        for grant in kind.changed_grants(before.folder, after.folder):
            file = os.path.relpath(after.folder / grant.file, sides.head.root)
            placed = replace(grant, file=file, is_measured=grant.is_measured and kind not in unlisted)
            grants.setdefault((file, grant.line, grant.rule, grant.direction), placed)
    return list(grants.values())


def _changes_only_declared_rules(sides: Sides, other_files: set[str]) -> bool:
    base, head = sides.base.settings, sides.head.settings
    kinds = [layer.kind for layer in head.used_layers()]
    if base.used_layers() != head.used_layers() or not all(isinstance(kind, AgentKind) for kind in kinds):
        return False
    inputs = [[kind.declared_inputs(each.folder) for kind in kinds] for each in (base, head)]
    if not any(each.commands for side in inputs for each in side):
        return True
    rule_files = {
        os.path.relpath(head.folder / name, sides.head.root) for each in inputs[1] for name in each.rule_files
    }
    with suppress(GovbenchError):
        wirings = [[kind.wiring(each.folder, Checkout()) for kind in kinds] for each in (base, head)]
        return other_files <= rule_files and wirings[0] == wirings[1]
    return False


def _edits_of(name: str, sides: Sides) -> list[Edit]:
    before, after = _version(sides.renamed.get(name, name), sides.base), _version(name, sides.head)
    return list(edits_between(before, after))


def _version(name: str, side: Side) -> FileVersion:
    path = side.root / name
    if not path.is_file() or path.resolve() != path:
        return FileVersion(name)
    source = side.own_files.get(name) or load_source(path, name, None)
    if isinstance(source, SourceFile):
        lines = source.root.source.decode(errors="replace")
    else:
        lines = ""
        with suppress(GovbenchError):
            lines = read_text(path, name) if path.stat().st_size <= _LARGEST_TEXT_BYTES else ""
    # Only a line feed ends a line, as for the parser and for git.
    parts = [f"{line}\n" for line in lines.removesuffix("\n").split("\n")] if lines else []
    return FileVersion(name, parts, source if isinstance(source, SourceFile) else None)
