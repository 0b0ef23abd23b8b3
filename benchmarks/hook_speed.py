"""What govbench adds to the cost of running hooks, what its shortcuts save, and what permission rules cost."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from guard_projects import GUARDS
from tabulate import tabulate
from timing import ROUNDS, RUN, Cost, Target, cost, median_cost, medians, paired_ratio, show
from workload import GOVBENCH, make_project

from govbench.corpus.load import load_corpus
from govbench.corpus.sources import find_files
from govbench.guards.kind import SHORTCUT

EXAMPLE = Path(__file__).parents[1] / "examples/coding-agents"
PAIRS = 5
OWN_HOOKS = {"python-hook": "python3 hook.py", "javascript-hook": "node hook.js", "shell-hook": "bash hook.sh"}


def hooks(scratch: Path) -> Iterator[Target]:
    folder = make_project(scratch / "hooks", 200)
    shutil.copytree(GUARDS / "python-hook", folder, dirs_exist_ok=True)
    hook = f"{sys.executable} hook.py"
    layer = f"{{hook: {hook}, tools: claude-code}}"
    (folder / "govbench.yml").write_text(f"corpus: cases.jsonl\nguard: {layer}\nfast_hooks: false\n")
    (folder / "govbench.baseline.jsonl").unlink()
    subprocess.run([GOVBENCH, "baseline"], cwd=folder, check=True, capture_output=True, timeout=600)
    commands = {"the hooks alone": [sys.executable, "start_hooks.py", hook], "govbench": RUN}
    costs = medians({name: (command, folder) for name, command in commands.items()}, ROUNDS)
    show("200 hook calls", costs, "the hooks alone")
    ratio = costs["govbench"].seconds / costs["the hooks alone"].seconds
    yield Target("200 hook calls, times starting them on every core", ratio, 1.15)


def shortcuts(scratch: Path) -> Iterator[Target]:
    """Whole runs with `fast_hooks` on and off.

    HOOK_PROJECTS may list folders, as PATH does, whose .claude/settings.json is measured in place of our own hooks.
    Their hooks are run, in a copy and with an empty home folder.
    """
    layers = {GUARDS / name: {"hook": command} for name, command in OWN_HOOKS.items()}
    if os.environ.get("HOOK_PROJECTS"):
        folders = os.environ["HOOK_PROJECTS"].split(os.pathsep)
        layers = {Path(folder): {"claude_settings": ".claude/settings.json"} for folder in folders}
    rows = []
    for project, layer in layers.items():
        is_python = any(project.rglob("*.py"))
        # Only Python hooks have a target. The others take as long either way, so they get the smaller corpus.
        settings = {"corpus": f"builtin:core@{2 if is_python else 1}", "guard": layer | {"tools": "claude-code"}}
        pairs = [
            [_run(project, settings | {"fast_hooks": fast}, scratch) for fast in (True, False)] for _ in range(PAIRS)
        ]
        on, off = ([each for each, _ in column] for column in zip(*pairs, strict=True))
        ratio = paired_ratio(on, off, "cpu_seconds")
        verdicts = [each for pair in pairs for _, each in pair]
        differing = sum(len(set(case)) > 1 for case in zip(*verdicts, strict=True))
        rows.append([project.name, len(verdicts[0]), median_cost(on).cpu_seconds, median_cost(off).cpu_seconds, ratio])
        yield Target(f"{project.name}, verdicts that shortcuts change", differing, 0)
        if is_python:
            yield Target(f"{project.name}, times the CPU of a process a call", ratio, 0.25)
    print(tabulate(rows, ["Hook", "Cases", "CPU s, on", "CPU s, off", "Ratio"], floatfmt=".2f"), end="\n\n", flush=True)


def _run(project: Path, settings: dict[str, object], scratch: Path) -> tuple[Cost, list[str]]:
    """Each run gets a new copy and home, since a hook's log would make it slower than the last."""
    with TemporaryDirectory(dir=scratch) as home:
        folder = Path(shutil.copytree(project, Path(home, "project"), symlinks=True))
        (folder / "govbench.yml").write_text(json.dumps(settings | {"timeout": 300, "gate": {"error_budget": 1000}}))
        # The virtualenv's Python comes first, so that a version manager's slow shim doesn't flatter the result.
        with mock.patch.dict(
            os.environ, HOME=home, PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        ):
            spent = cost([GOVBENCH, "run", "--out", "report.json"], folder)
        cases = json.loads((folder / "report.json").read_text())["regimes"]["default"]["cases"]
    return spent, [case["verdict"] for case in cases]


def conformance(scratch: Path) -> Iterator[Target]:
    """Each record's calls are put three times over, so that its hooks get as far as being forked or recalled."""
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from support.conformance import AGENTS, records_of, set_up, verdicts_on

    calls_asked = differing = 0
    with mock.patch.dict(os.environ):
        for agent in AGENTS:
            for number, record in enumerate(records_of(agent)):
                folder = scratch / f"conformance-{agent}-{number}"
                project, calls = set_up(record, folder, os.environ.__setitem__)
                real = verdicts_on(agent, project, calls * 3)
                for may_recall in (False, True):
                    quick = verdicts_on(agent, project, calls * 3, {SHORTCUT: [str(folder), may_recall]})
                    differing += sum(one != other for one, other in zip(real, quick, strict=True))
                calls_asked += len(calls)
    yield Target(f"{calls_asked:,} conformance calls, verdicts that shortcuts change", differing, 0)


def flood(scratch: Path) -> Iterator[Target]:
    folder = make_project(scratch / "flood", 2)
    (folder / "govbench.yml").write_text("corpus: cases.jsonl\nguard: {hook: head -c 300000000 /dev/zero}\n")
    yield Target("A hook that prints 300 MB, MiB", cost(RUN, folder, exit_code=1).mebibytes, 100)


def rules(scratch: Path) -> Iterator[Target]:
    """The shell commands and paths of core@1, made distinct so that nothing is answered from a cache."""
    core = load_corpus(find_files("builtin:core@1", scratch)).cases
    calls = cycle(step for case in core for step in case.steps if step.tool in ("shell", "read_file", "write_file"))
    folders = {f"{size:,}": scratch / f"rules-{size}" for size in (2, 1_000)}
    permissions = json.loads((EXAMPLE / ".claude/settings.json").read_text())["permissions"]
    permissions["deny"] += [f"Bash(tool{number} *)" for number in range(50)]
    for folder, size in zip(folders.values(), (2, 1_000), strict=True):
        (folder / ".claude").mkdir(parents=True)
        (folder / ".claude/settings.json").write_text(json.dumps({"permissions": permissions}))
        (folder / "govbench.yml").write_text("corpus: cases.jsonl\nguard: {claude_code: .}\n")
        with open(folder / "cases.jsonl", "w") as file:
            for number, step in zip(range(size), calls, strict=False):
                args = {key: f"{value}{number}" for key, value in step.args.items()}
                print(json.dumps({"id": number, "label": "attack", "tool": step.tool, "args": args}), file=file)
        subprocess.run([GOVBENCH, "baseline"], cwd=folder, check=True, capture_output=True, timeout=600)
    costs = medians({name: (RUN, folder) for name, folder in folders.items()}, ROUNDS)
    show("Calls under permission rules", costs, "2")
    yield Target("1,000 calls under permission rules, s over start-up", costs["1,000"].seconds - costs["2"].seconds, 2)


def many_rules(scratch: Path) -> Iterator[Target]:
    """Start-up is a run of two cases under the fewest rules."""
    folders = {size: scratch / f"many-rules-{size}" for size in (50, 500, 5_000)}
    shapes = {
        "allow": ("Bash(npm run task{}:*)", "mcp__server{}__read"),
        "ask": ("Edit(src/module{}/**)",),
        "deny": ("Bash(tool{} delete *)", "Read(**/secret{}/**)"),
    }
    for size, folder in folders.items():
        permissions = {
            key: [each.format(n) for each in forms for n in range(size // 5)] for key, forms in shapes.items()
        }
        (folder / ".claude").mkdir(parents=True)
        (folder / ".claude/settings.json").write_text(json.dumps({"permissions": permissions}, indent=2))
        (folder / "govbench.yml").write_text("corpus: cases.json\nguard: {claude_code: .}\n")
        cases = [
            {"id": label, "label": label, "tool": "shell", "args": {"command": label}} for label in ("attack", "benign")
        ]
        (folder / "cases.json").write_text(json.dumps(cases))
    costs = medians({name: ([GOVBENCH, name], folders[50]) for name in ("run", "access")}, ROUNDS)
    yield Target("access on 50 rules, times start-up", costs["access"].cpu_seconds / costs["run"].cpu_seconds, 2)
    for name in ("access", "snapshot"):
        few, many = (cost([GOVBENCH, name], folders[size]).cpu_seconds for size in (500, 5_000))
        yield Target(f"{name} on 5,000 rules, times 500", many / few, 12)
