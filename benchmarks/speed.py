"""Every speed figure in docs/internals/figures.md, from one run: python benchmarks/speed.py [SECTION]...

Exits 1 if a target is missed.
"""

import compileall
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from diff_speed import diff
from framework_speed import frameworks
from hook_speed import conformance, flood, hooks, many_rules, rules, shortcuts
from mutant_speed import mutants
from ruamel.yaml import YAML
from tabulate import tabulate
from timing import ROUNDS, RUN, Target, cost, in_turns, median_cost, medians, paired_ratio, show
from workload import GOVBENCH, make_project

import govbench
from govbench.corpus.load import load_corpus
from govbench.corpus.sources import find_files

AIRLOCK = [sys.executable, "airlock.py"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "parametrised.py"]


def airlock(scratch: Path) -> Iterator[Target]:
    for size, bound in ((1_000, 0.5), (100_000, 0.85)):
        folder = make_project(scratch / f"airlock-{size}", size)
        turns = in_turns({"govbench": (RUN, folder), "agent-airlock": (AIRLOCK, folder)}, ROUNDS)
        costs = {name: median_cost(each) for name, each in turns.items()}
        show(f"{size:,} cases", costs, "agent-airlock")
        yield Target(f"{size:,} cases, times agent-airlock", paired_ratio(*turns.values()), bound)
    yield Target("100,000 cases, MiB", costs["govbench"].mebibytes, 200)


def peers(scratch: Path) -> Iterator[Target]:
    for size in (1_000, 10_000, 100_000):
        folder = make_project(scratch / f"peers-{size}", size)
        commands = {"loop": [sys.executable, "loop.py"], "govbench": RUN, "agent-airlock": AIRLOCK}
        costs = medians({name: (command, folder) for name, command in commands.items()}, ROUNDS)
        show(f"{size:,} cases", costs | {"pytest, once": cost(PYTEST, folder)}, "agent-airlock")
    yield from ()


def start(scratch: Path) -> Iterator[Target]:
    commands = {"click": [sys.executable, "-c", "import click"], "--help": [GOVBENCH, "--help"]}
    costs = medians({name: (command, scratch) for name, command in commands.items()}, ROUNDS)
    show("Start", costs, "click")
    yield Target("--help, times an import of click", costs["--help"].seconds / costs["click"].seconds, 3)
    files = find_files("builtin:core@1", scratch)
    ways = (lambda: load_corpus(files), lambda: [YAML(typ="safe", pure=True).load(file.path) for file in files])
    ours, pure = map(statistics.median, zip(*([_seconds(way) for way in ways] for _ in range(ROUNDS)), strict=True))
    print(f"builtin:core@1 loads in {ours:.3f} s; the pure-Python parser takes {pure:.3f} s\n")
    yield Target("core@1, times the pure-Python parser", ours / pure, 0.25)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def growth(scratch: Path) -> Iterator[Target]:
    folders = {f"{size:,}": make_project(scratch / f"growth-{size}", size) for size in (100_000, 1_000_000)}
    costs = medians({name: (RUN, folder) for name, folder in folders.items()}, 3)
    show("Cases", costs, "100,000")
    small, large = costs.values()
    yield Target("Ten times the cases, times the time", large.seconds / small.seconds, 12)
    yield Target("Ten times the cases, times the memory", large.mebibytes / small.mebibytes, 12)


def waiting(scratch: Path) -> Iterator[Target]:
    folder = make_project(scratch / "waiting", 1_000)
    commands = {f"--jobs {jobs}": ([*RUN, "--guard=guard:wait", f"--jobs={jobs}"], folder) for jobs in (1, 16)}
    costs = medians(commands, 1)
    show("1,000 waits of 50 ms", costs, "--jobs 16")
    yield Target("--jobs 16, times as fast as 1", costs["--jobs 1"].seconds / costs["--jobs 16"].seconds, 12, True)


def overrides(scratch: Path) -> Iterator[Target]:
    folders = {f"{size:,}": make_project(scratch / f"overrides-{size}", size) for size in (10_000, 100_000)}
    for folder, count in zip(folders.values(), (1_000, 10_000), strict=True):
        with open(folder / "govbench.yml", "a") as file:
            file.write("overrides:\n" + "".join(f"  case-{number:07}: {{closed_by: x}}\n" for number in range(count)))
    costs = medians({name: (RUN, folder) for name, folder in folders.items()}, 3)
    show("Cases, a tenth overridden", costs, "10,000")
    yield Target("Ten times the overrides, times the time", costs["100,000"].seconds / costs["10,000"].seconds, 12)


def main(names: list[str]) -> int:
    sections = {
        section.__name__: section
        for section in (
            airlock,
            peers,
            start,
            growth,
            waiting,
            overrides,
            hooks,
            shortcuts,
            conformance,
            rules,
            many_rules,
            flood,
            frameworks,
            mutants,
            diff,
        )
    }
    # As pip does when it installs a package, and has done for the others.
    compileall.compile_dir(Path(govbench.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        targets = [target for name in names or sections for target in sections[name](Path(scratch))]
    rows = [
        [t.name, t.value, f"{'>=' if t.at_least else '<='} {t.bound}", "met" if t.met else "MISSED"] for t in targets
    ]
    print(tabulate(rows, ["Target", "Measured", "Bound", ""], floatfmt=".2f"))
    return int(not all(target.met for target in targets))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
