"""Finding the target branch's gate after a change has moved its folder or renamed its files.

Otherwise the move would count as first adoption, and could hide any loss. A gate has moved if its files are gone from
the working tree, it resembles ours, and no other new gate resembles it more.
"""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.settings.merge import USUAL_NAMES, settings_from
from govbench.settings.values import DEFAULT_BASELINE, Flags, Settings
from govbench.store.commit import Commit

_SETTINGS_SUFFIXES = (".yml", ".yaml", ".json")
_MOST_CANDIDATES = 200
_NAMES_A_GUARD = re.compile(r"""(?:^|[{,])\s*["']?(?:guard|layers|gate)["']?\s*:""", re.MULTILINE)
_NAMES_A_BASELINE = re.compile(r"""^["']?baseline["']?\s*:\s*["']?([^\s"'#]+)""", re.MULTILINE)
_BASELINE_HEADER = re.compile(r'\s*\{"format":\d+,"corpora":')
_ID_OR_DIGEST = re.compile(r'"(?:id|digest)":"[^"]*"')

_Read = Callable[[Path], str]


class GateFiles(Struct, frozen=True):
    """Names where a gate's files are. One that is run with flags alone has no settings."""

    settings: Path | None
    baseline: Path


class _Gate(Struct, frozen=True):
    files: GateFiles
    settings_text: str
    baseline_text: str


def locate_gate(commit: Commit, flags: Flags, settings: Settings) -> tuple[GateFiles, bool]:
    """Returns where the commit's gate is, and whether this change, whose settings are given, has moved it."""
    ours = GateFiles(settings.file, settings.baseline)
    names = [flags.config] if flags.config else USUAL_NAMES
    in_place = next((path for path in map(Path, names) if commit.is_committed(path)), None)
    if in_place:
        found = GateFiles(in_place, _baseline_named_in(in_place, _read_commit(commit, in_place)))
    elif moved := _GateSearch(commit, ours).moved_gate():
        found = moved
    else:
        return GateFiles(None, ours.baseline), False
    if flags.baseline is None:
        return found, not in_place
    renamed = None if commit.is_committed(ours.baseline) else _GateSearch(commit, ours).moved_baseline()
    return GateFiles(found.settings, (renamed or ours).baseline), not in_place or renamed is not None


def settings_in(file: Path, flags: Flags, text: str, name: str = "") -> Settings:
    """Returns the settings that `file` would give if it held this text. Errors call it `name`."""
    return settings_from(replace(flags, config=str(file)), lambda _: text, lambda _: name)


def _baseline_named_in(settings_file: Path, text: str) -> Path:
    """Returns where a settings file keeps its baseline, as far as that can be told even if it doesn't parse."""
    with suppress(GovbenchError):
        return settings_in(settings_file, Flags(), text).baseline
    named = _NAMES_A_BASELINE.search(text)
    return settings_file.parent / (named[1] if named else DEFAULT_BASELINE)


class _GateSearch:
    def __init__(self, commit: Commit, ours: GateFiles) -> None:
        self._commit = commit
        self._read_commit = partial(_read_commit, commit)
        self._ours = _gate(ours, _read_working_tree)

    def moved_gate(self) -> GateFiles | None:
        vanished = self._gates(self._vanished, self._read_commit)
        # Settings that were copied rather than moved are still known by their baseline.
        ours = self._ours.files
        folders = {os.path.abspath(path.parent) for path in (ours.settings, ours.baseline) if path}
        nearby = [path for path in self._their_paths if os.path.abspath(path.parent) in folders]
        for gate in (*vanished, *self._gates([path for path in nearby if path.suffix != ".json"], self._read_commit)):
            if gate.baseline_text and _is_same_path(gate.files.baseline, ours.baseline):
                return gate.files
        return self._best_predecessor(vanished) or self.moved_baseline()

    def moved_baseline(self) -> GateFiles | None:
        if self._commit.read_bytes(self._ours.files.baseline) is not None:
            return None
        paths = _likeliest(self._vanished, (".jsonl", self._ours.files.baseline.suffix))
        gates = [_gate(GateFiles(None, path), self._read_commit) for path in paths]
        return self._best_predecessor([gate for gate in gates if _BASELINE_HEADER.match(gate.baseline_text)])

    def _best_predecessor(self, gates: Sequence[_Gate]) -> GateFiles | None:
        candidates = [gate for gate in gates if _is_related(gate, self._ours)]
        for gate in sorted(candidates, key=lambda gate: _likeness(gate, self._ours), reverse=True):
            if not any(self._has_better_claim(rival, gate, gates) for rival in self._other_new_gates):
                return gate.files
        return None

    def _has_better_claim(self, rival: _Gate, gate: _Gate, gates: Sequence[_Gate]) -> bool:
        rivals_best = max(gates, key=lambda each: _likeness(each, rival))
        return rivals_best is gate and _likeness(gate, rival) > _likeness(gate, self._ours)

    @cached_property
    def _their_paths(self) -> list[Path]:
        return [self._from_here(name) for name in self._commit.paths()]

    @cached_property
    def _vanished(self) -> list[Path]:
        repository = self._commit.repository
        missing = [path for path in self._their_paths if not os.path.lexists(path)]
        # A sparse checkout has the files that are tagged S, though they are not on disk.
        tagged = set(repository.listed("-t")) if repository and missing else set()
        return [path for path in missing if f"S {self._commit.path_from_root(path)}" not in tagged]

    @cached_property
    def _other_new_gates(self) -> list[_Gate]:
        root, repository = self._commit.root, self._commit.repository
        if repository:
            paths = [self._from_here(name) for name in repository.listed("--cached", "--others", "--exclude-standard")]
        else:
            paths = [Path(os.path.relpath(path)) for name in USUAL_NAMES for path in root.rglob(name)]
        gates = self._gates(set(paths) - set(self._their_paths), _read_working_tree)
        return [gate for gate in gates if not _is_same_path(gate.files.baseline, self._ours.files.baseline)]

    def _gates(self, paths: Iterable[Path], read: _Read) -> list[_Gate]:
        texts = {path: read(path) for path in _likeliest(paths, _SETTINGS_SUFFIXES)}
        return [
            _gate(GateFiles(path, _baseline_named_in(path, text)), read)
            for path, text in texts.items()
            if path.name in USUAL_NAMES or (_NAMES_A_GUARD.search(text) and _parses(path, text))
        ]

    def _from_here(self, path_from_root: str) -> Path:
        return Path(os.path.relpath(self._commit.root / path_from_root))


def _read_commit(commit: Commit, path: Path) -> str:
    return (commit.read_bytes(path) or b"").decode("utf-8-sig", errors="replace")


def _likeliest(paths: Iterable[Path], suffixes: Sequence[str]) -> list[Path]:
    """Each may cost a request to GitHub, and a large move has thousands."""

    def unlikeliness(path: Path) -> tuple[bool, bool, bool, Path]:
        is_telling = any(word in str(path).lower() for word in ("gate", "guard", "baseline", "secur"))
        return "govbench" not in str(path), not is_telling, path.suffix == ".json", path

    return sorted((path for path in paths if path.suffix in suffixes), key=unlikeliness)[:_MOST_CANDIDATES]


def _parses(path: Path, text: str) -> bool:
    with suppress(GovbenchError):
        return bool(settings_in(path, Flags(), text))
    return False


def _read_working_tree(path: Path) -> str:
    with suppress(GovbenchError):
        return read_text(path, str(path))
    return ""


def _gate(files: GateFiles, read: _Read) -> _Gate:
    return _Gate(files, read(files.settings) if files.settings else "", read(files.baseline))


def _is_same_path(one: Path, other: Path) -> bool:
    return os.path.abspath(one) == os.path.abspath(other)


def _is_related(old: _Gate, new: _Gate) -> bool:
    """Two gates are related if they share a case, or a line of the settings that names the corpus or the guard."""
    if set(_ID_OR_DIGEST.findall(old.baseline_text)) & set(_ID_OR_DIGEST.findall(new.baseline_text)):
        return True
    shared_lines = set(old.settings_text.splitlines()) & set(new.settings_text.splitlines())
    return any(re.search(r"\b(corpus|guard)\W*:\s*\S", line) for line in shared_lines)


def _likeness(old: _Gate, new: _Gate) -> float:
    """Cases count rather than verdicts, which a loss would change."""
    old_cases, new_cases = (set(_ID_OR_DIGEST.findall(gate.baseline_text)) for gate in (old, new))
    shared_cases = len(old_cases & new_cases) / (len(old_cases | new_cases) or 1)
    settings = SequenceMatcher(None, old.settings_text.splitlines(), new.settings_text.splitlines()).ratio()
    paths = SequenceMatcher(None, os.path.abspath(old.files.baseline), os.path.abspath(new.files.baseline)).ratio()
    return shared_cases + settings + paths
