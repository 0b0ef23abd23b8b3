"""What the baseline and the snapshot make of edits in a hurry: python benchmarks/hurried_edits.py [GUARD]...

Most of its time is for cc-safety-net. Exits 1 if a target is missed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from guard_projects import NAMES, edited, govbench, is_proved, make_project, read_edits
from tabulate import tabulate


class Result(NamedTuple):
    guard: str
    pinned_calls: int
    snapshot_seconds: float
    corpus_seconds: float
    replay_seconds: float
    breakages: int
    breakages_caught: int
    harmless_edits: int
    harmless_green: int


def timed(project: Path, *arguments: str) -> tuple[float, str]:
    started = time.perf_counter()
    done = govbench(project, *arguments)
    if done.returncode:
        raise SystemExit(f"{project.name}: govbench {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started, done.stdout


def exit_codes(project: Path, file_name: str) -> list[int]:
    """Returns what `govbench run` exits with under each edit in the file."""
    codes = []
    for edit in read_edits(file_name, project.name):
        if edit.call and not is_proved(project, edit):
            raise SystemExit(f"{project.name}: '{edit.name}' does not weaken its call.")
        with edited(project, edit):
            codes.append(govbench(project, "run").returncode)
        print(f"{project.name}: {edit.name}: exit {codes[-1]}", file=sys.stderr, flush=True)
    return codes


def measure(guard: str, scratch: Path) -> Result:
    project = make_project(guard, scratch / guard)
    timed(project, "baseline")
    corpus_seconds, _ = timed(project, "run")
    snapshot_seconds, _ = timed(project, "snapshot")
    both_seconds, report = timed(project, "run", "--report=json")
    breakages = exit_codes(project, "breakages.yml")
    harmless = exit_codes(project, "harmless.yml")
    return Result(
        guard=guard,
        pinned_calls=json.loads(report)["snapshot"]["calls"],
        snapshot_seconds=snapshot_seconds,
        corpus_seconds=corpus_seconds,
        replay_seconds=both_seconds - corpus_seconds,
        breakages=len(breakages),
        breakages_caught=breakages.count(3),
        harmless_edits=len(harmless),
        harmless_green=harmless.count(0),
    )


def downgrade_is_red(project: Path) -> bool:
    """Puts Doberman 0.18.7 in place of the 0.19.0 that the project's snapshot is of."""
    shutil.rmtree(project / "doberman")
    install = ["pip", "install", "--quiet", "--no-deps", f"--target={project}", "doberman-core==0.18.7"]
    subprocess.run([sys.executable, "-m", *install], check=True, timeout=600)
    report = json.loads(govbench(project, "run", "--report=json").stdout)
    weaker = sum(len(rule["calls"]) for rule in report["snapshot"]["weakened"])
    print(f"Doberman 0.18.7: {report['status']}, {weaker} weaker pinned calls, {report['regressions']} worse cases")
    return report["status"] == "fail"


def main(guards: list[str]) -> int:
    results = []
    is_red = True
    with tempfile.TemporaryDirectory() as scratch:
        for guard in guards or NAMES:
            results.append(measure(guard, Path(scratch)))
            print(results[-1], file=sys.stderr, flush=True)
            if guard == "doberman":
                is_red = downgrade_is_red(Path(scratch, guard))
    print(tabulate(results, [name.replace("_", " ") for name in Result._fields], floatfmt=".1f"))
    breakages = sum(each.breakages_caught for each in results) / sum(each.breakages for each in results)
    print(f"Breakages caught: {breakages:.1%}, at least 80% wanted.")
    all_green = all(each.harmless_green == each.harmless_edits for each in results)
    return int(not (breakages >= 0.8 and all_green and is_red))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
