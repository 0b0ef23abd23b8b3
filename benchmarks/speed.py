"""Every speed figure in docs/speed.md, from one run: python benchmarks/speed.py [SECTION]...

Commands take turns, so that a slow spell of the machine hits them alike. Exits 1 if a target is missed.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML
from tabulate import tabulate
from workload import GOVBENCH, make_project

import govbench
from govbench.corpus.load import load_corpus
from govbench.corpus.sources import find_files

RUN = [GOVBENCH, "run", "--require-baseline"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "parametrised.py"]
ROUNDS = 9


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


class Target(NamedTuple):
    name: str
    value: float
    bound: float
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.at_least else self.value <= self.bound


def cost(command: list[str], folder: Path) -> Cost:
    """Wall time of the whole process, and the peak memory of the largest process under it."""
    started = time.perf_counter()
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"{' '.join(command)} failed, so its time means nothing.")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def medians(commands: dict[str, tuple[list[str], Path]], rounds: int) -> dict[str, Cost]:
    costs = [[cost(*command) for command in commands.values()] for _ in range(rounds)]
    columns = zip(commands, zip(*costs, strict=True), strict=True)
    return {name: Cost(*map(statistics.median, zip(*column, strict=True))) for name, column in columns}


def show(title: str, costs: dict[str, Cost], unit: str) -> None:
    rows = [[name, *each, each.seconds / costs[unit].seconds] for name, each in costs.items()]
    print(
        tabulate(rows, [title, "s", "MiB", f"times {unit}"], floatfmt=("", ".2f", ".0f", ".2f")), end="\n\n", flush=True
    )


def peers(scratch: Path) -> Iterator[Target]:
    for size, bound in ((1_000, 0.7), (10_000, None), (100_000, 1.0)):
        folder = make_project(scratch / f"peers-{size}", size)
        commands = {
            "loop": [sys.executable, "loop.py"],
            "govbench": RUN,
            "agent-airlock": [sys.executable, "airlock.py"],
        }
        costs = medians({name: (command, folder) for name, command in commands.items()}, ROUNDS)
        show(f"{size:,} cases", costs | {"pytest, once": cost(PYTEST, folder)}, "agent-airlock")
        if bound:
            yield Target(
                f"{size:,} cases, times agent-airlock", costs["govbench"][0] / costs["agent-airlock"][0], bound
            )
    yield Target("100,000 cases, MiB", costs["govbench"].mebibytes, 200)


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
    for noun, small, large in zip(("time", "memory"), *costs.values(), strict=True):
        yield Target(f"Ten times the cases, times the {noun}", large / small, 12)


def waiting(scratch: Path) -> Iterator[Target]:
    folder = make_project(scratch / "waiting", 1_000)
    commands = {f"--jobs {jobs}": ([*RUN, "--guard=guard:wait", f"--jobs={jobs}"], folder) for jobs in (1, 16)}
    costs = medians(commands, 1)
    show("1,000 waits of 50 ms", costs, "--jobs 16")
    yield Target("--jobs 16, times as fast as 1", costs["--jobs 1"].seconds / costs["--jobs 16"].seconds, 12, True)


def main(names: list[str]) -> int:
    sections = {section.__name__: section for section in (peers, start, growth, waiting)}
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
