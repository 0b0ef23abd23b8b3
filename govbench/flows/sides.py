"""The two sides of a comparison: the base and the working tree, each in a temporary repository with its own guard.

Both are copies, so that a guard which writes logs leaves the tree alone, and one that asks git about the tree gets the
same answer on either side.
"""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.found import agent_layers
from govbench.flows.init.guard import SOURCES, Layer, by_name, find_guard, is_in_sources, on_the_same_branch
from govbench.guards.agents.agent_kind import AgentKind
from govbench.model.layers import Regime
from govbench.replay.private_copy import import_roots_inside
from govbench.settings.chains import DEFAULT
from govbench.settings.layers import parse_layer
from govbench.settings.values import Flags, Settings
from govbench.sources.files import SourceFile
from govbench.sources.find import Sources, find_sources, remembered_files
from govbench.store.commit import Commit
from govbench.store.revision import Revision, extracted
from govbench.store.snapshot import read_snapshot
from govbench.system.host import Host

_LARGEST_COPIED_BYTES = 8 * 2**20
_UNTRACKED_FILE = "govbench-untracked.txt"


class Side(Struct, frozen=True, kw_only=True):
    """Holds one version of the guard."""

    root: Path
    settings: Settings
    """Rooted in the copy. They have no layer if this side has no guard."""
    host: Host
    sources: Sources

    def name_of(self, path: Path) -> str | None:
        """Returns a path from the repository's root, or None for one outside the copy, such as a package's."""
        return str(path.relative_to(self.root)) if path.is_relative_to(self.root) else None

    @property
    def own_files(self) -> dict[str, SourceFile]:
        """Returns the sources that are the project's own, by their paths from the root."""
        return {name: file for file in self.sources.files if (name := self.name_of(file.path))}


class Sides(Struct, frozen=True, kw_only=True):
    """Holds both versions, and which files differ."""

    base: Side
    head: Side
    changed: Sequence[str]
    renamed: Mapping[str, str]
    """The base's name for each file that moved, by its new one."""
    base_has_settings: bool


class BrokenBaseError(GovbenchError):
    """Says that the base's guard can't be run."""


@contextmanager
def both_sides(ours: Settings, flags: Flags, commit: Commit, host: Host) -> Iterator[Sides]:
    """Copies both sides for the length of the block. `ours` has no layer if the guard is to be found on each."""
    with extracted(commit, host.environment) as base, extracted(commit, host.environment) as head:
        changed = commit.changed_files()
        if changed is None:
            changed = head.repository.changed_since(commit.sha, commit.root)
        for name in changed:
            _copy(commit.root / name, head.root / name)
        renamed = head.repository.commit_everything(commit.sha)
        for revision in (base, head):
            _lend_local_files(revision, commit)

        try:
            theirs = base.settings(flags, ours)
        except GovbenchError as error:
            raise BrokenBaseError(str(error)) from None
        has_settings = theirs is not None and flags.guard is None
        head_settings = replace(ours, folder=head.path_of(ours.folder))
        if theirs is None or not has_settings:
            theirs = replace(ours, folder=base.path_of(ours.folder))
            _follow_renames(base.root, renamed if ours.layers else {})
        theirs, head_settings = _with_guards_found(theirs, head_settings, host)
        sides = _side(base, theirs, commit, host), _side(head, head_settings, commit, host)
        # Nothing says that a guard must be on a side that has no settings. If only the other has it, it came or went.
        base_side = _without_a_missing_guard(sides[0], sides[1]) if not has_settings else sides[0]
        head_side = _without_a_missing_guard(sides[1], sides[0]) if ours.file is None else sides[1]
        yield Sides(base=base_side, head=head_side, changed=changed, renamed=renamed, base_has_settings=has_settings)


def with_layers(settings: Settings, found: Sequence[Layer]) -> Settings:
    """Returns the settings with the layers of `find_guard`. A call goes through one agent, so each is a regime."""
    named = by_name(found)
    names = [DEFAULT] if len(named) == 1 else list(named)
    layers = tuple(map(parse_layer, names, named.values()))
    import_path = settings.import_path or (SOURCES,) * any(map(is_in_sources, found))
    return replace(
        settings, layers=layers, regimes=tuple(Regime(name, (name,)) for name in names), import_path=import_path
    )


def runs_code(settings: Settings) -> bool:
    """Tells whether the guard is more than declared rules."""
    declared = [layer.kind.declared_inputs(settings.folder) for layer in settings.used_layers()]
    return any(each.modules or each.commands for each in declared)


def sources_of(settings: Settings, host: Host) -> Sources:
    """Returns the guard's sources: those that its layers lead to, and those that its snapshot knows of."""
    snapshot = None
    with suppress(GovbenchError):
        snapshot = read_snapshot(settings.snapshot, restart_command="")
    sources = find_sources(settings, host, opened=remembered_files(snapshot, settings))
    with suppress(GovbenchError):
        chosen = (
            find_sources(settings, host, snapshot.choice.sources).files if snapshot and snapshot.choice.sources else ()
        )
        return replace(sources, files=list({file.path: file for file in (*sources.files, *chosen)}.values()))
    return sources


def start_absent_agents(side: Side) -> None:
    """An agent that a side has no file for still runs there, with its defaults. An empty file stands for that."""
    for layer in side.settings.used_layers():
        paths = (
            [side.settings.folder / name for name in layer.kind.usual_files()]
            if isinstance(layer.kind, AgentKind)
            else []
        )
        empty = next((path for path in paths if path.suffix == ".json"), None)
        if empty and not any(map(os.path.lexists, paths)):
            empty.parent.mkdir(parents=True, exist_ok=True)
            empty.write_text("{}")


def _with_guards_found(theirs: Settings, ours: Settings, host: Host) -> tuple[Settings, Settings]:
    if theirs.layers and ours.layers:
        return theirs, ours
    in_base, in_head = (find_guard(each.folder, None, host) if each.folder.is_dir() else [] for each in (theirs, ours))
    if theirs.layers or ours.layers:
        # The settings came or went with this change, and say what the guard is on the other side too.
        known = theirs if theirs.layers else ours
        guard = {"layers": known.layers, "regimes": known.regimes, "import_path": known.import_path}
        return replace(theirs, **guard), replace(ours, **guard)
    if not in_base and not in_head:
        # Settings that declare nothing still leave the agent's defaults to compare.
        in_head = [{layer.name: os.curdir} for each in (ours, theirs) for layer in agent_layers(each.folder)]
    if not in_base and not in_head:
        raise GovbenchError(
            "No guard was found here or in the base: no coding agent's settings, and no lone hook script. "
            "Name it with --guard, such as --guard guard:check."
        )
    in_base, in_head = on_the_same_branch(in_base, in_head), on_the_same_branch(in_head, in_base)
    if len(in_base) == len(in_head) == 1 and "hook" in in_head[0] and "hook" in in_base[0]:
        return with_layers(theirs, in_base), with_layers(ours, in_head)
    # A lone script is a guard only where no settings say how it is wired.
    agents = {next(iter(layer)): layer for layer in (*in_base, *in_head) if "hook" not in layer}
    found = list(agents.values()) or [*in_base, *in_head]
    return with_layers(theirs, found), with_layers(ours, found)


def _side(revision: Revision, settings: Settings, commit: Commit, host: Host) -> Side:
    """The copy's folders go first on Python's path, or an editable install would bring in the working tree's code."""
    environment = host.guard_environment(settings.interpreter)
    interpreters = [host.interpreter(settings.interpreter), *map(str, commit.root.glob(".venv/bin/python"))]
    asked = dict.fromkeys(interpreters) if runs_code(settings) else ()
    roots = [root for interpreter in asked for root in import_roots_inside(commit.root, interpreter, environment)]
    search_path = [*(str(revision.root / root) for root in roots), environment.get("PYTHONPATH")]
    # uv would otherwise point the checkout's own virtualenv at the copy.
    variables = {"PYTHONPATH": os.pathsep.join(filter(None, search_path)), "UV_NO_SYNC": "1"}
    host = replace(host, environment={**host.environment, **{name: text for name, text in variables.items() if text}})
    return Side(root=revision.root, settings=settings, host=host, sources=sources_of(settings, host))


def _without_a_missing_guard(side: Side, other: Side) -> Side:
    has_defaults = any(getattr(layer.kind, "files", ()) for layer in side.settings.layers)
    is_missing = other.own_files and not side.sources.files and not side.sources.unread and not has_defaults
    return replace(side, settings=replace(side.settings, layers=())) if is_missing else side


def _follow_renames(base: Path, renamed: Mapping[str, str]) -> None:
    """Where the head's names for the guard must serve the base too, a moved file is there under both."""
    for new, old in renamed.items():
        if not os.path.lexists(base / new):
            _copy(base / old, base / new)


def _lend_local_files(revision: Revision, commit: Commit) -> None:
    """What git ignores and what submodules hold is no part of either commit, so both get the checkout's."""
    ignored = (
        commit.repository.listed("--others", "--ignored", "--exclude-standard", "--directory")
        if commit.repository
        else []
    )
    submodules = [each.path for each in revision.not_extracted if each.cause == "submodule"]
    for name in (*submodules, *ignored):
        link = revision.root / name
        with suppress(OSError):
            if name in submodules:
                link.rmdir()
            if link.name != "__pycache__" and link.parent.resolve() == link.parent:
                link.symlink_to(commit.root / name)
    # A hook may stop a call only while there is work to lose, as there usually is.
    (revision.root / _UNTRACKED_FILE).write_text("Work in progress.\n")


def _copy(source: Path, target: Path) -> None:
    """Makes the target what the source is. A link on the way to it goes, so that nothing is written through one."""
    for folder in reversed(target.parents):
        if folder.is_symlink() or folder.is_file():
            folder.unlink()
    if target.is_dir() and not target.is_symlink():
        if source.is_dir() and not source.is_symlink():
            return
        shutil.rmtree(target)
    target.unlink(missing_ok=True)
    if not os.path.lexists(source):
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink() or (source.is_file() and source.stat().st_size <= _LARGEST_COPIED_BYTES):
        shutil.copy(source, target, follow_symlinks=False)
    elif source.is_file():
        target.symlink_to(source)
