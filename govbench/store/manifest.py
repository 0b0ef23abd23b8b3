"""The manifest: earlier clean runs as one JSON file, newest first."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.gate.history import best_figures, figures
from govbench.gate.recording import as_baseline
from govbench.gate.run import Run
from govbench.model.findings import Status
from govbench.model.history import PastRun, Slice
from govbench.store.records import check_format
from govbench.system.atomic import hand_over, make_folder, writing_afterwards

FORMAT = 1
_LOCK_SECONDS = 120


class _Manifest(Struct, forbid_unknown_fields=True):
    format: int
    runs: list[PastRun]


def read_manifest(path: Path) -> list[PastRun]:
    """Reads the runs in the manifest at `path`, newest first. There are none if the file does not exist yet."""
    if not os.path.lexists(path):
        return []
    text = read_text(path, str(path))
    try:
        check_format(text, str(path), "manifest", FORMAT)
        runs = msgspec.json.decode(text, type=_Manifest).runs
        if not all(_is_consistent(run) for run in runs):
            raise ValueError("its parts don't agree")
    except (ValueError, RecursionError) as error:
        raise GovbenchError(
            f"{path}: the manifest is damaged: {error}. It is left as it is. Restore it, or remove it to start again."
        ) from None
    return runs


def _is_consistent(run: PastRun) -> bool:
    if run.verdicts is None:
        return True
    regime_names = {regime.name for regime in run.verdicts.regimes}
    entries = run.verdicts.entries
    if not regime_names or len(entries) != run.slice.cases:
        return False
    return all(case_id == entry.id and entry.regimes.keys() == regime_names for case_id, entry in entries.items())


@contextmanager
def adding_run(path: Path, run: Run, own: Slice, status: Status, retain: int, commit: str | None) -> Iterator[None]:
    """Adds the run, whose slice is `own`, if the block ends without an error. Only the newest `retain` runs stay."""
    with _locked(path):
        # Read again: other runs may have ended since this one began.
        earlier = read_manifest(path)
        last_comparable = next((each for each in earlier if each.slice == own), None)
        newest = PastRun(
            recorded_at=datetime.now(UTC).isoformat(timespec="seconds"),
            commit=commit,
            status=status,
            slice=own,
            figures=_rounded(figures(run)),
            best=_exact(best_figures(run, last_comparable)),
            verdicts=as_baseline(run, ()),
        )
        manifest = _Manifest(FORMAT, _retained([newest, *earlier], retain))
        with writing_afterwards(path, msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n"):
            yield


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    # Imported here because it is slow to load, and most runs keep no manifest.
    from filelock import FileLock

    lock_file = Path(f"{os.path.realpath(path)}.lock")
    try:
        make_folder(lock_file.parent)
        held = FileLock(lock_file, timeout=_LOCK_SECONDS).acquire()
    except OSError as error:
        cause = error.strerror or f"another run has held it for {_LOCK_SECONDS} s"
        raise GovbenchError(f"{path}: can't be locked: {cause}.") from None
    with held:
        hand_over(lock_file)
        yield


def _rounded(by_regime: Mapping[str, Mapping[str, Fraction]]) -> dict[str, dict[str, float]]:
    return {
        regime: {name: round(float(value), 6) for name, value in values.items()} for regime, values in by_regime.items()
    }


def _exact(by_regime: Mapping[str, Mapping[str, Fraction]]) -> dict[str, dict[str, str]]:
    return {regime: {name: str(value) for name, value in values.items()} for regime, values in by_regime.items()}


def _retained(runs: Sequence[PastRun], retain: int) -> list[PastRun]:
    """Keeps the newest run of each slice whole, and the others among the first `retain` without their verdicts."""
    kept = []
    seen_slices = set()
    for position, run in enumerate(runs):
        if run.slice not in seen_slices:
            seen_slices.add(run.slice)
            kept.append(run)
        elif position < retain:
            kept.append(replace(run, verdicts=None))
    return kept
