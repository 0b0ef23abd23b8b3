"""The files and the commit that a run rests on, by digest."""

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from govbench.corpus.sources import BUILTIN
from govbench.errors import GovbenchError
from govbench.flows.inputs import ACCEPTANCE, BASELINE, CORPUS, SETTINGS, SNAPSHOT, SOURCE, files_behind_snapshot
from govbench.flows.sides import sources_of
from govbench.guards.kind import Layer, files_named_by
from govbench.report.formats.intoto import COMMIT, Evidence, Resource
from govbench.report.formats.registry import format_of
from govbench.settings.values import Flags, Settings
from govbench.sources.python_modules import module_file
from govbench.store.accepted import reason_files
from govbench.system.git import repository_root, uncommitted_files
from govbench.system.host import Host
from govbench.system.privacy import Privacy, WhyPrivate

INVOCATION = "invocation"
UNCOMMITTED, UNTRACKED = "uncommitted", "untracked"
"""The commit's annotations: how the tree differed from it."""
_MOST_UNTRACKED = 200
_NOT_INPUTS = (".git", "__pycache__")


class GivenFlags(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Holds the flags that change what a run reads, or how strict it is."""

    config: str | None = None
    corpus: tuple[str, ...] | None = None
    guard: str | None = None
    outputs: str | None = None
    baseline: str | None = None
    categories: tuple[str, ...] = ()
    drift_threshold: str | None = None
    regression_max_drop: str | None = None


class RunInvocation(Struct, frozen=True, forbid_unknown_fields=True):
    """Holds what `verify` needs to find the same inputs again. Paths are from the repository's root."""

    folder: str
    flags: GivenFlags
    written: Sequence[str]
    """The run's own outputs, which may lie in a folder of inputs."""


def take_evidence(flags: Flags, settings: Settings, host: Host, outputs: Sequence[Path]) -> Evidence:
    """Returns the digests of all that a run with these settings reads, for a statement among its `outputs`."""
    root = evidence_root()
    written = [*outputs, *filter(None, [flags.manifest, flags.promote_failures])]
    given = GivenFlags(**{name: getattr(flags, name) for name in GivenFlags.__struct_fields__})
    folder = os.path.relpath(Path.cwd(), root)
    invocation = RunInvocation(folder, given, [os.path.relpath(each, root) for each in written])
    resources = [_invocation_resource(invocation), *bound_resources(settings, host, root, invocation.written)]
    reports = tuple(os.path.relpath(path, root) for path in outputs if format_of(path.name) == "json")
    return Evidence(reports, tuple(resources))


def evidence_root() -> Path:
    """Returns the folder that a statement's paths start from."""
    return repository_root(Path.cwd()) or Path.cwd()


def _invocation_resource(invocation: RunInvocation) -> Resource:
    digest = hashlib.sha256(msgspec.json.encode(invocation)).hexdigest()
    return Resource(INVOCATION, {"sha256": digest}, msgspec.to_builtins(invocation))


def bound_resources(settings: Settings, host: Host, root: Path, written: Collection[str]) -> list[Resource]:
    """Returns the commit, and each file that a run reads, less those that it has `written`."""
    commit = host.commit(settings.folder)
    found = {COMMIT: Resource(COMMIT, {"gitCommit": commit}, _state_of_tree(root, host, written))} if commit else {}
    for file in settings.corpus_files():
        name = file.name if file.name.startswith(BUILTIN) else os.path.relpath(file.path, root)
        if resource := file_resource(file.path, name, CORPUS):
            found[name] = resource
    for path, role in _other_inputs(settings, host, root):
        for each in _files_at(path):
            name = os.path.relpath(each, root)
            if name not in found and name not in written and (resource := file_resource(each, name, role)):
                found[name] = resource
    return list(found.values())


def _state_of_tree(root: Path, host: Host, written: Collection[str]) -> dict[str, Any]:
    """Returns the digest of each tracked file that is not as committed, and the names of the untracked files."""
    changed, untracked = uncommitted_files(root, host.guard_environment())
    resources = {name: file_resource(root / name, name, "") for name in changed if name not in written}
    others = [name for name in untracked if name not in written and set(Path(name).parts).isdisjoint(_NOT_INPUTS)]
    return {
        UNCOMMITTED: {name: each.digest["sha256"] if each else "none" for name, each in resources.items()},
        UNTRACKED: others[:_MOST_UNTRACKED],
    }


def _other_inputs(settings: Settings, host: Host, root: Path) -> Iterator[tuple[Path, str]]:
    if settings.file:
        yield settings.file, SETTINGS
    yield from ((settings.baseline, BASELINE), (settings.snapshot, SNAPSHOT))
    yield from ((path, ACCEPTANCE) for path in reason_files(settings.folder))
    for layer in settings.used_layers():
        yield from ((path, f"an input of the layer {layer.name}") for path in _paths_of(layer, settings, root))
    yield from ((settings.folder / name, SOURCE) for name in files_behind_snapshot(settings))
    yield from ((path, SOURCE) for path in _sources_in(root, settings, host))


def _sources_in(root: Path, settings: Settings, host: Host) -> list[Path]:
    """Returns the guard's files in the repository, read or not, but for private ones and installed packages."""
    sources = sources_of(settings, host)
    paths = [file.path for file in sources.files]
    paths += [each.path for each in sources.unread if not isinstance(each.why, WhyPrivate)]
    privacy = Privacy(settings.folder, host.environment)
    return [path for path in paths if path.is_relative_to(root) and not privacy.is_in_packages(path)]


def _paths_of(layer: Layer, settings: Settings, root: Path) -> Iterator[Path]:
    declared = layer.kind.declared_inputs(settings.folder)
    roots = [settings.folder, *(settings.folder / each for each in settings.import_path)]
    yield from filter(None, (module_file(module.partition(":")[0], roots) for module in declared.modules))
    # A program of the machine's, such as /bin/sh, is another file wherever the statement is verified.
    named = files_named_by([word for command in declared.commands for word in command], settings.folder)
    programs = {path for path in named if not Path(os.path.abspath(path)).is_relative_to(root)}
    yield from (path for path in layer.input_paths(settings.folder) if path not in programs)


def _files_at(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    return sorted(each for each in path.rglob("*") if set(each.relative_to(path).parts).isdisjoint(_NOT_INPUTS))


def file_resource(path: Path, name: str, role: str) -> Resource | None:
    """Returns a file's digest, or None if there is no such file."""
    if not os.path.isfile(path):
        return None
    try:
        with path.open("rb") as file:
            return Resource(name, {"sha256": hashlib.file_digest(file, "sha256").hexdigest()}, {"role": role})
    except OSError as error:
        raise GovbenchError(f"{name}: can't be read: {error.strerror}.") from None
