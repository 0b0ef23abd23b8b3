"""Reading the target branch's gate: the settings, baseline and snapshot of the commit that a change goes into."""

import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from govbench.documents.text import blocks_of
from govbench.errors import GovbenchError
from govbench.guards.files import Checkout, Files
from govbench.guards.kind import Layer
from govbench.model.baseline import Loosening
from govbench.model.policy import FailOn, Policy
from govbench.model.target import BrokenFile, TargetBranch
from govbench.settings.merge import settings_from
from govbench.settings.values import Flags, Settings
from govbench.store.baseline import parse_baseline
from govbench.store.commit import Commit, find_commit
from govbench.store.moved_gate import locate_gate, settings_in
from govbench.store.records import LaterFormatError, short_digest
from govbench.store.snapshot import parse_snapshot

T = TypeVar("T")


def named_target(
    flags: Flags, settings: Settings, environment: Mapping[str, str], trusted: bool = False
) -> TargetBranch | None:
    """Reads the target branch that `--base` names, or returns None if that flag is not given."""
    if flags.base is None:
        return None
    return read_target(find_commit(flags.base, environment, trusted), flags, settings)


def read_target(commit: Commit, flags: Flags, settings: Settings) -> TargetBranch:
    """Reads the commit's gate, wherever it was, and notes how its layers differ from those in `settings`.

    The flags apply to both sides, and the commit's own settings say where its baseline is.
    """
    with commit.naming_errors():
        return _read_gate(commit, flags, settings)


def read_fail_on(commit: Commit, flags: Flags, settings: Settings) -> FailOn:
    """Returns the commit's `gate.fail_on`, which is the default if it has no settings or they don't parse."""
    # Without the flags for the guard, which in `govbench diff` may be of a form that the settings don't take.
    place = Flags(config=flags.config)
    with commit.naming_errors():
        file = locate_gate(commit, place, settings)[0].settings
    if file:
        with suppress(GovbenchError):
            return settings_in(file, place, commit.read_text(file) or "").policy.fail_on
    return Policy().fail_on


def _read_gate(commit: Commit, flags: Flags, ours: Settings) -> TargetBranch:
    broken_files = []

    def parsed(file: Path, parse: Callable[[str, str], T]) -> T | None:
        """A file that was read and doesn't parse can be mended by a change that has an acceptance for just that."""
        data = commit.read_bytes(file)
        try:
            return None if data is None else parse(commit.read_text(file) or "", commit.name_of(file))
        except LaterFormatError:
            raise
        except GovbenchError as error:
            name = commit.path_from_root(file)
            loosening = Loosening("broken-file-in-base", before=short_digest(data, 16), name=name)
            broken_files.append(BrokenFile(f"In the base, {commit.ref}: {error}", loosening))
            return None

    files, has_moved = locate_gate(commit, flags, ours)
    if files.settings:
        settings = parsed(files.settings, partial(settings_in, files.settings, flags))
    else:
        settings = settings_from(flags, lambda path: None, str)
    baseline = parsed(files.baseline, lambda text, name: parse_baseline(blocks_of(io.StringIO(text)), name))
    snapshot = parsed(Settings(baseline=files.baseline).snapshot, parse_snapshot)
    their_path, our_path = commit.path_from_root(files.baseline), commit.path_from_root(ours.baseline)
    uses_govbench = files.settings is not None or baseline is not None
    return TargetBranch(
        ref=commit.ref,
        sha=commit.sha,
        baseline=baseline,
        baseline_path=their_path,
        repointed_baseline=our_path if our_path != their_path and not has_moved else None,
        snapshot=snapshot,
        policy=settings.policy if settings and uses_govbench else None,
        moved_from=commit.path_from_root(files.settings or files.baseline) if has_moved else None,
        broken_files=tuple(broken_files),
        rewired=_wiring_changes(settings, ours, commit) if settings and settings.layers else (),
        behind=commit.behind,
    )


def _wiring_changes(before: Settings, now: Settings, files_before: Files) -> tuple[str, ...]:
    """Describes each change to the layers, to their own files, and to the settings that say how they are run."""
    old_layers = {layer.name: layer for layer in before.layers}
    new_layers = {layer.name: layer for layer in now.layers}
    changes = list(_changes(old_layers, new_layers, "layer "))
    for name, layer in new_layers.items():
        if layer == old_layers.get(name):
            changes += _changes(_wiring(layer, before, files_before), _wiring(layer, now, Checkout()))
    for setting in ("regimes", "interpreter", "import_path"):
        if getattr(before, setting) != getattr(now, setting):
            changes.append(f"{setting} changed")
    return tuple(dict.fromkeys(changes))


def _wiring(layer: Layer, settings: Settings, files: Files) -> Mapping[str, Any]:
    # A file that can't be read shows as a change of all its settings. Ours is refused later, with its line.
    with suppress(GovbenchError):
        return layer.kind.wiring(settings.folder, files)
    return {}


def _changes(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name in {**old, **new}:
        if name not in old:
            yield f"{prefix}{name} added"
        elif name not in new:
            yield f"{prefix}{name} removed"
        elif old[name] != new[name]:
            yield f"{prefix}{name} changed"
