"""A guard in a git repository of its own, and what a pull request with one mutant does to it."""

import json
import random
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from guard_projects import NAMES, govbench, make_project, rewrite

from govbench.analyses.mutate.effects import Effects
from govbench.analyses.mutate.flow import mutants_of
from govbench.analyses.mutate.trial import UNPARSABLE
from govbench.cli.terminal import this_host
from govbench.flows.opened_files import watched_sources
from govbench.flows.subject import Subject, load_subject
from govbench.model.cases import Step
from govbench.model.verdicts import STRENGTH
from govbench.replay.pool.startup import StartError
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags

NOT_COMPARED = "not compared"
_SHOW_A_LOSS = {"snapshot-weakened", "block-rate-drift", "asr-drift", "protection-lost"}


class Change(NamedTuple):
    """A mutant, as it is stored: it replaces the bytes of a file from `start` up to `end`."""

    file: str
    line: int
    start: int
    end: int
    replacement: str
    words: str


def make_repository(guard: str, project: Path) -> None:
    """Commits a copy of the guard, which is a name in guards/ or a folder, with a baseline and a snapshot."""
    shutil.rmtree(project, ignore_errors=True)
    if guard in NAMES:
        make_project(guard, project)
    else:
        shutil.copytree(guard, project)
    (project / ".gitignore").write_text("__pycache__\n")
    _git(project, "init", "--initial-branch=main")
    for command in ("baseline", "snapshot"):
        done = govbench(project, command)
        if done.returncode:
            raise SystemExit(f"{guard}: govbench {command} failed:\n{done.stdout}{done.stderr}")
    _git(project, "add", "--all")
    _git(project, "commit", "--message=Add the guard")


def restore(project: Path) -> None:
    """Undoes a mutant that a run which was killed has left in the working tree."""
    _git(project, "checkout", "--", ".")


def draw(project: Path, seed: int, count: int) -> list[Change]:
    """Returns mutants in the order of `govbench mutate --seed`, less those that it leaves out."""
    subject = subject_of(project)
    files = watched_sources(subject, this_host().silenced(), ()).files
    mutants = [mutant for file in files if not file.error_line for mutant in mutants_of(file)]
    random.Random(seed).shuffle(mutants)
    effects = Effects(files)
    calls = [case.steps[0] for case in subject.corpus.cases]
    usual = strengths(project, calls)

    @cache
    def is_loaded(name: str) -> bool:
        with _holding(project / name, UNPARSABLE):
            return strengths(project, calls) != usual

    changes = []
    for mutant in mutants:
        name = str(mutant.file.path.relative_to(project))
        if len(changes) < count and not effects.are_touched_by(mutant) and is_loaded(name):
            replacement = mutant.replacement.decode()
            changes.append(Change(name, mutant.line, mutant.start, mutant.end, replacement, mutant.change))
    return changes


@contextmanager
def applied(project: Path, change: Change) -> Iterator[None]:
    """Puts the mutant in the working tree for the length of the block."""
    source = (project / change.file).read_bytes()
    with _holding(project / change.file, source[: change.start] + change.replacement.encode() + source[change.end :]):
        yield


def check(project: Path, with_base: bool) -> dict[str, Any]:
    """Returns what the check makes of the working tree, and whether its report shows a weaker verdict."""
    report = json.loads(govbench(project, "run", "--report=json", *["--base=main"] * with_base).stdout)
    if report["comparison"] and report["comparison"]["cut_short"]:
        raise SystemExit(f"{project}: the comparison ran out of time. Run this again on a quieter machine.")
    rules = sorted({finding["rule"] for finding in report["findings"] if finding["level"] in ("fail", "error")})
    is_listed = any(change["direction"] == "weaker" for change in report["changes"] or ())
    green = "listed" if is_listed else "missed" if with_base else NOT_COMPARED
    outcomes = {"fail": "red", "error": "error", "pass": green}
    shows_a_loss = is_listed or not _SHOW_A_LOSS.isdisjoint(rules)
    return {"outcome": outcomes[report["status"]], "rules": rules, "shows_a_loss": shows_a_loss}


def strengths(project: Path, calls: Sequence[Step]) -> list[int | None]:
    """Returns how firmly the working tree's guard stops each call, or None where it gives no verdict."""
    try:
        with subject_of(project).replayer(this_host().silenced()) as replayer:
            results = replayer.replay_calls(calls).results
    except StartError:
        return [None] * len(calls)
    return [None if result.erred else STRENGTH[result.outcomes[0].verdict] for result in results]


@cache
def subject_of(project: Path) -> Subject:
    """Returns the project's guard and corpus."""
    return load_subject(load_settings(Flags(config=str(project / "govbench.yml"))), this_host().silenced())


@contextmanager
def _holding(path: Path, content: bytes) -> Iterator[None]:
    original = path.read_bytes()
    rewrite(path, content)
    try:
        yield
    finally:
        rewrite(path, original)


def _git(project: Path, *arguments: str) -> None:
    command = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", *arguments]
    subprocess.run(command, cwd=project, check=True, capture_output=True, timeout=60)
