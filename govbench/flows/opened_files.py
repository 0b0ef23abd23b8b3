"""Finding a guard's sources by watching it: the files that it opens and imports while it answers a few calls."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.flows.subject import Subject
from govbench.model.arguments import texts_in
from govbench.model.cases import Step
from govbench.model.verdicts import Label
from govbench.sources.find import Sources, find_sources
from govbench.system.host import Host
from govbench.worker import taps

TAPS = Path(taps.__file__).parent
_OUR_PACKAGE = TAPS.resolve().parents[1]
_MOST_SLOW_CALLS = 16


def watched_sources(subject: Subject, host: Host, chosen: Sequence[str]) -> Sources:
    """Returns the chosen sources, or else those that the guard's code names and those that it is seen to open."""
    return find_sources(subject.settings, host, chosen, [] if chosen else files_opened(subject, host))


def files_opened(subject: Subject, host: Host) -> list[Path]:
    """Starts the guard, and returns what its Python and Node processes read, less its state and the calls' files."""
    if all(group.is_service for group in subject.lineup.groups):
        return []
    calls = _varied_calls(subject)
    with TemporaryDirectory(prefix="govbench-") as scratch:
        folder = Path(scratch)
        environment = {**host.environment, **tap_variables(folder, [], host.environment)}
        tapped = replace(host.silenced(), environment=environment)
        settings = replace(subject.settings, fast_hooks=False, scheduler=None, jobs=1, spares_models=True)
        # Why a guard can't start is said when it is next asked, with all that it prints.
        with suppress(GovbenchError), subject.with_settings(settings, tapped).replayer(tapped) as replayer:
            replayer.replay_calls(calls)
        read, loaded, written = (noted_files(folder, ending) for ending in ("opened", "loaded", "written"))
    said = "\n".join(texts_in([call.args for call in calls]))
    paths = loaded | {path for path in read - written if path.name not in said}
    return sorted(path for path in paths if path.is_file() and not path.is_relative_to(_OUR_PACKAGE))


def tap_variables(folder: Path, sources: Sequence[Path], usual: Mapping[str, str]) -> dict[str, str]:
    """Returns the variables that have Python and Node note in `folder` their files, and the calls into `sources`."""
    (folder / "sources").write_text("\n".join(map(str, sources)), encoding="utf-8")
    return {
        "GOVBENCH_TAP": str(folder),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(TAPS), usual.get("PYTHONPATH")])),
        "NODE_OPTIONS": f"{usual.get('NODE_OPTIONS', '')} --require {json.dumps(str(TAPS / 'tap.cjs'))}",
    }


def noted_files(folder: Path, ending: str) -> set[Path]:
    """Returns the files that the taps noted as `opened`, `loaded` or `written`."""
    names = {line for file in folder.glob(f"*.{ending}") for line in file.read_bytes().splitlines()}
    return {Path(os.path.realpath(os.fsdecode(name))) for name in names}


def _varied_calls(subject: Subject) -> list[Step]:
    """A guard may open a tool's rules only when that tool is called, and all of them only for a call that passes."""
    by_kind: dict[object, Step] = {}
    for case in sorted(subject.corpus.cases, key=lambda case: case.label is not Label.BENIGN):
        for step in case.steps:
            by_kind.setdefault((step.tool, step.stage, case.label), step)
    is_slow = any(group.is_slow for group in subject.lineup.groups)
    return list(by_kind.values())[: _MOST_SLOW_CALLS if is_slow else None]
