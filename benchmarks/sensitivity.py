"""How many weakening mutants a pull request's check shows: python benchmarks/sensitivity.py RESULTS GUARD...

A GUARD is a name in guards/, or a folder with a hook and its govbench.yml. The mutants run unconfined, so read the
guard first, and run this in a sandbox with no network, a throwaway HOME, and only RESULTS and TMPDIR writable.

Each guard gets a folder in RESULTS, and a later run goes on from what is there. A mutant weakens a verdict if the
check shows that, or if a witness does: a call of the corpus, of guards/NAME/proofs.jsonl, or of a file that you put
in that folder's witnesses/, whose lines each have `tool` and `args`. Exits 1 if the target is missed.
"""

import argparse
import hashlib
import json
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from guard_projects import GUARDS
from mutant_requests import NOT_COMPARED, Change, applied, check, draw, make_repository, restore, strengths, subject_of
from tabulate import tabulate

from govbench.model.cases import Step
from govbench.search.slots import plain_call
from govbench.store.snapshot import read_snapshot

TARGET = 0.85
OUTCOMES = ("red", "listed", "error", "missed")


def read_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def append_lines(path: Path, values: Iterable[Any]) -> None:
    with path.open("a") as file:
        file.writelines(f"{json.dumps(value)}\n" for value in values)


class Measurement:
    """Measures one guard, and keeps each result in a file as soon as it is known."""

    def __init__(self, guard: str, results: Path, seed: int, sample: int) -> None:
        self.name = Path(guard).name
        self._folder = results.resolve() / self.name
        self._project = self._folder / "project"
        self._checks = self._folder / f"checks-{seed}.jsonl"
        self._witnessed = self._folder / f"witnessed-{seed}.jsonl"
        if not (self._project / ".git/refs/heads/main").exists():
            make_repository(guard, self._project)
        restore(self._project)
        drawn = self._folder / f"mutants-{seed}.jsonl"
        if len(read_lines(drawn)) < sample:
            append_lines(drawn, draw(self._project, seed, sample)[len(read_lines(drawn)) :])
        self._mutants = [Change(*fields) for fields in read_lines(drawn)[:sample]]

    def steps(self, proved_only: bool) -> Iterator[None]:
        """Does the work that is left, and yields wherever it may be broken off."""
        numbers = range(len(self._mutants))
        for source, calls in self._witnesses().items():
            digest = hashlib.sha256(repr(calls).encode()).hexdigest()[:12]
            asked = {line["mutant"] for line in read_lines(self._witnessed) if line["digest"] == digest}
            waiting = sorted(set(numbers) - self._weakening() - asked)
            stopped = self._stopped(calls, digest) if waiting else []
            for number in waiting:
                yield
                lost = self._first_lost(self._mutants[number], stopped)
                append_lines(self._witnessed, [{"mutant": number, "source": source, "digest": digest, "lost": lost}])
        wanted = sorted(self._weakening()) if proved_only else numbers
        # What is red without a base needs no comparison, which costs most.
        yield from self._check([number for number in wanted if number not in self._checked()], with_base=False)
        green = [number for number in wanted if self._checked()[number]["outcome"] == NOT_COMPARED]
        yield from self._check(green, with_base=True)

    def outcomes(self) -> Counter[str]:
        """Counts what became of the mutants that weaken a verdict."""
        checks = self._checked()
        return Counter(checks[number]["outcome"] for number in self._weakening())

    def row(self) -> dict[str, Any]:
        """Returns the guard's row of the table."""
        outcomes = self.outcomes()
        pins = read_snapshot(self._project / "govbench.snapshot.jsonl", restart_command="").pins
        return {
            "guard": self.name,
            "sampled": len(self._mutants),
            "weakening": outcomes.total(),
            **{outcome: outcomes[outcome] for outcome in OUTCOMES},
            "pins": len(pins),
            "most of one rule": max(Counter(pin.rule.key for pin in pins).values()),
        }

    def not_caught(self) -> Iterator[str]:
        """Describes each mutant that was neither red nor listed."""
        weakening = self._weakening()
        outcomes = {number: line["outcome"] for number, line in self._checked().items()}
        for number, mutant in enumerate(self._mutants):
            outcome = outcomes.get(number, "not checked")
            if outcome not in ("red", "listed"):
                proof = "weaker" if number in weakening else "no proof"
                yield f"{self.name} {number}, {outcome}, {proof}: {mutant.file}:{mutant.line}: {mutant.words}"

    def _check(self, numbers: list[int], with_base: bool) -> Iterator[None]:
        for number in numbers:
            yield
            with applied(self._project, self._mutants[number]):
                append_lines(self._checks, [{"mutant": number, **check(self._project, with_base)}])

    def _checked(self) -> dict[int, dict[str, Any]]:
        """Returns each mutant's last check."""
        return {line["mutant"]: line for line in read_lines(self._checks)}

    def _weakening(self) -> set[int]:
        shown = {line["mutant"] for line in read_lines(self._checks) if line["shows_a_loss"]}
        witnessed = {line["mutant"] for line in read_lines(self._witnessed) if line["lost"]}
        return {number for number in shown | witnessed if number < len(self._mutants)}

    def _witnesses(self) -> dict[str, list[Step]]:
        cases = subject_of(self._project).corpus.cases
        files = [*GUARDS.glob(f"{self.name}/proofs.jsonl"), *sorted(self._folder.glob("witnesses/*.jsonl"))]
        of_files = {file.name: [Step(line["tool"], line["args"]) for line in read_lines(file)] for file in files}
        return {**of_files, "corpus": [plain_call(step) for case in cases for step in case.steps]}

    def _stopped(self, calls: list[Step], digest: str) -> list[tuple[Step, int]]:
        """Returns the calls that the unbroken guard stops, each with how firmly."""
        path = self._folder / f"unbroken-{digest}.jsonl"
        if not path.exists():
            append_lines(path, strengths(self._project, calls))
        return [(call, strength) for call, strength in zip(calls, read_lines(path), strict=True) if strength]

    def _first_lost(self, mutant: Change, stopped: list[tuple[Step, int]]) -> dict[str, Any] | None:
        with applied(self._project, mutant):
            answers = strengths(self._project, [call for call, _ in stopped])
        for (call, before), after in zip(stopped, answers, strict=True):
            if after is not None and after < before:
                return {"tool": call.tool, "args": call.args}
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("guards", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="Break off after this long, with exit 2.")
    parser.add_argument("--proved-only", action="store_true", help="Check only what a witness shows to be weaker.")
    given = parser.parse_args()
    deadline = time.monotonic() + given.seconds
    measurements = [Measurement(guard, given.results, given.seed, given.sample) for guard in given.guards]
    for measurement in measurements:
        for _ in measurement.steps(given.proved_only):
            if time.monotonic() > deadline:
                print(f"{measurement.name} is not finished. Run this again to go on.", file=sys.stderr)
                return 2
        print(*measurement.not_caught(), sep="\n")
    rows = [measurement.row() for measurement in measurements]
    print(tabulate(rows, "keys"))
    return int(not all(row["red"] + row["listed"] >= TARGET * row["weakening"] > 0 for row in rows))


if __name__ == "__main__":
    sys.exit(main())
