"""Reading the target branch's gate: the settings, baseline and snapshot of the commit that a change goes into."""

import hashlib
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from govbench.documents.text import blocks_of
from govbench.errors import GovbenchError
from govbench.model.baseline import Baseline, Loosening
from govbench.model.snapshot import Snapshot
from govbench.model.target import BrokenFile, TargetBranch
from govbench.settings.merge import settings_from
from govbench.settings.values import Flags, Settings
from govbench.store.baseline import parse_baseline
from govbench.store.commit import Commit, find_commit
from govbench.store.moved_gate import locate_gate
from govbench.store.snapshot import parse_snapshot
from govbench.store.versions import LaterFormatError
from govbench.store.wiring import wiring_changes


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
    try:
        return _Reader(commit, flags, settings).read()
    except GovbenchError as error:
        raise GovbenchError(f"In the base, {commit.ref}: {error}") from None


class _Reader:
    def __init__(self, commit: Commit, flags: Flags, ours: Settings) -> None:
        self._commit = commit
        self._flags = flags
        self._ours = ours
        self._broken_files: list[BrokenFile] = []

    def read(self) -> TargetBranch:
        commit = self._commit
        files, has_moved = locate_gate(commit, self._flags, self._ours)
        settings = self._settings(files.settings)
        baseline = self._baseline(files.baseline)
        snapshot = self._snapshot(Settings(baseline=files.baseline).snapshot)
        their_path = commit.path_from_root(files.baseline)
        our_path = commit.path_from_root(self._ours.baseline)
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
            broken_files=tuple(self._broken_files),
            rewired=wiring_changes(settings, self._ours, commit) if settings else (),
            behind=commit.behind,
        )

    def _has(self, path: Path) -> bool:
        return self._commit.read_bytes(path) is not None

    def _settings(self, file: Path | None) -> Settings | None:
        if file is None:
            return settings_from(self._flags, lambda path: None, str)
        with self._noting_if_broken(file):
            return settings_from(replace(self._flags, config=str(file)), self._commit.read_text, self._commit.name_of)
        return None

    def _baseline(self, file: Path) -> Baseline | None:
        if self._has(file):
            with self._noting_if_broken(file):
                text = self._commit.read_text(file) or ""
                return parse_baseline(blocks_of(io.StringIO(text)), self._commit.name_of(file))
        return None

    def _snapshot(self, file: Path) -> Snapshot | None:
        if self._has(file):
            with self._noting_if_broken(file):
                return parse_snapshot(self._commit.read_text(file) or "", self._commit.name_of(file))
        return None

    @contextmanager
    def _noting_if_broken(self, file: Path) -> Iterator[None]:
        """A file that was read and doesn't parse can be mended by a change that has an acceptance for just that."""
        digest = hashlib.sha256(self._commit.read_bytes(file) or b"").hexdigest()[:16]
        try:
            yield
        except LaterFormatError:
            raise
        except GovbenchError as error:
            loosening = Loosening("broken-file-in-base", before=digest, name=self._commit.path_from_root(file))
            self._broken_files.append(BrokenFile(f"In the base, {self._commit.ref}: {error}", loosening))
