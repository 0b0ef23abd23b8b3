"""Timing whole commands in turns, so that a slow spell of the machine hits them alike."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate
from workload import GOVBENCH

RUN = [GOVBENCH, "run", "--require-baseline"]
ROUNDS = 9


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    cpu_seconds: float


class Target(NamedTuple):
    name: str
    value: float
    bound: float
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.at_least else self.value <= self.bound


def cost(command: list[str], folder: Path, exit_code: int = 0) -> Cost:
    """Wall time of the whole process, the peak memory of the largest process under it, and the CPU time of all."""
    started = time.perf_counter()
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if os.waitstatus_to_exitcode(status) != exit_code:
        raise SystemExit(f"{' '.join(command)} failed, so its time means nothing.")
    return Cost(
        seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), usage.ru_utime + usage.ru_stime
    )


def in_turns(commands: dict[str, tuple[list[str], Path]], rounds: int) -> dict[str, list[Cost]]:
    costs = [[cost(*command) for command in commands.values()] for _ in range(rounds)]
    return dict(zip(commands, map(list, zip(*costs, strict=True)), strict=True))


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def medians(commands: dict[str, tuple[list[str], Path]], rounds: int) -> dict[str, Cost]:
    return {name: median_cost(costs) for name, costs in in_turns(commands, rounds).items()}


def paired_ratio(ours: list[Cost], theirs: list[Cost], measure: str = "seconds") -> float:
    """The median of the ratios within each turn."""
    return statistics.median(getattr(a, measure) / getattr(b, measure) for a, b in zip(ours, theirs, strict=True))


def show(title: str, costs: dict[str, Cost], unit: str) -> None:
    rows = [[name, *each, each.seconds / costs[unit].seconds] for name, each in costs.items()]
    print(
        tabulate(rows, [title, "s", "MiB", "CPU s", f"times {unit}"], floatfmt=("", ".2f", ".0f", ".2f", ".2f")),
        end="\n\n",
        flush=True,
    )
