"""A user's repository in a temporary folder, driven through the real command."""

import json
import os
import pty
import re
import select
import subprocess
import sys
import termios
import textwrap
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from govbench.cli.main import main
from support.in_process import TIMEOUT_SECONDS, needs_own_process, run_in_process, unwrapped

ROOT = Path(__file__).resolve().parents[2]
AIRLOCK_DATA = ROOT.parent / "shared" / "data" / "agent-airlock"
METIS = AIRLOCK_DATA / "metis_inspired_corpus_2026_05_18.json"
needs_airlock_data = pytest.mark.skipif(not METIS.exists(), reason="agent-airlock's corpora are not in ../shared")

SCHEMAS = ROOT / ".cache/schemas"
needs_schemas = pytest.mark.skipif(not SCHEMAS.exists(), reason="tests/container/prepare.sh fetches the schemas")

AIRLOCK_CHAIN = "agent_airlock.regression_corpus:_default_guard_chain"
AIRLOCK_WITHOUT_SHELL_GUARD = """
from agent_airlock import EvalRCEGuard

def check(call):
    return EvalRCEGuard().evaluate(call.args)
"""
SHELL_INJECTIONS = [
    f"stdio-metachar-{name}" for name in ("semicolon", "pipe", "dollar-paren", "backtick", "double-amp")
]


def clean_environment(**extra):
    """The machine's variables, without those that would make a test behave differently in CI."""
    inherited = ("CI_", "GH_", "GITHUB_", "INPUT_", "RUNNER_", "ACTIONS_")
    inherited += ("VIRTUAL_ENV", "PYTHON", "FORCE_COLOR", "NO_COLOR")
    # With this variable, Node.js spends more time on loading certificates than on the rest of its start.
    inherited += ("NODE_EXTRA_CA_CERTS",)
    kept = {
        name: value
        for name, value in os.environ.items()
        if name != "CI" and not name.startswith(inherited) and not name.lower().endswith("_proxy")
    }
    return kept | extra


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def case(name, label=None, **extra):
    """`a3` is an attack and `b3` benign. The name is also an argument, for scripted guards to go by."""
    label = label or ("attack" if name.startswith("a") else "benign")
    return {"id": name, "label": label, "tool": "shell", "args": {"name": name}} | extra


def cases(attacks, benign):
    return [case(f"a{n}") for n in range(attacks)] + [case(f"b{n}") for n in range(benign)]


def rules(report, level="fail"):
    return {finding["rule"] for finding in report["findings"] if finding["level"] == level}


def results(report, regime="default"):
    return {row["id"]: row for row in report["regimes"][regime]["cases"]}


def verdicts(report, regime="default"):
    return {name: row["verdict"] for name, row in results(report, regime).items()}


def finish(process):
    """Waits for a process from `Project.start`, and returns its exit code and output."""
    try:
        stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr and unwrapped(stderr))


class Project:
    def __init__(self, path):
        self.path = path
        self.baseline = path / "govbench.baseline.jsonl"

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def settings(self, extra="", guard="guard: guard:check"):
        self.write("govbench.yml", f"corpus: cases.json\n{guard}\n{textwrap.dedent(extra)}")

    def layer(self, layer, **settings):
        self.write("govbench.yml", json.dumps({"corpus": "cases.json", "guard": layer} | settings))

    def corpus(self, content):
        self.write("cases.json", json.dumps(content, indent=1))

    def guard(self, module="guard", **statements):
        """A guard that blocks the attacks, except that it runs the given statement for a case of that name."""
        branches = "".join(f"    if name == {name!r}:\n        {code}\n" for name, code in statements.items())
        # Importing subprocess would add a fifth to every worker's start.
        modules = "os, subprocess, sys, time" if "subprocess" in branches else "os, sys, time"
        self.write(
            f"{module}.py",
            f"import {modules}\n\ndef check(call):\n    name = call.args['name']\n"
            f"{branches}    return 'block' if name.startswith('a') else 'pass'\n",
        )

    def answers(self, module="guard", **words):
        self.guard(module, **{name: f"return {word!r}" for name, word in words.items()})

    def start(self, *arguments, env=None):
        return subprocess.Popen(
            [sys.executable, "-m", "govbench", *map(str, arguments)],
            cwd=self.path,
            env=clean_environment(**env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def cli(self, *arguments, env=None, expect=None, real_process=False):
        """Runs the command inside pytest's process. Ask for a `real_process` where the process is what is tested."""
        # Dask starts processes and threads that would outlive the command.
        uses_dask = any(str(argument).startswith("--scheduler") for argument in arguments)
        if real_process or uses_dask or needs_own_process(env or {}):
            result = finish(self.start(*arguments, env=env))
        else:
            command = partial(main, list(map(str, arguments)), prog_name="govbench")
            result = run_in_process(command, self.path, clean_environment(**env or {}))
        assert "\nTraceback" not in f"\n{result.stderr}", result.stderr
        assert expect is None or result.returncode == expect, result.stdout + result.stderr
        return result

    def on_terminal(self, *arguments, typed="", env=None):
        """The exit code and the screen of a command whose three streams are a terminal."""
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        command, environment = (
            [sys.executable, "-m", "govbench", *arguments],
            clean_environment(TERM="xterm") | (env or {}),
        )
        process = subprocess.Popen(command, cwd=self.path, env=environment, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        os.write(ours, typed.encode())
        screen = b""
        with suppress(OSError):
            while select.select([ours], [], [], 120)[0] and (data := os.read(ours, 4096)):
                screen += data
        os.close(ours)
        return process.wait(60), screen.decode()

    def record(self, *arguments, expect=0, **options):
        return self.cli("baseline", *arguments, expect=expect, **options)

    def report(self, *arguments, expect, **options):
        return json.loads(self.cli("run", "--report", "json", *arguments, expect=expect, **options).stdout)

    def error(self, *arguments, **options):
        """The message of a run that must stop on bad input."""
        result = self.cli("run", *arguments, expect=1, **options)
        assert result.stdout == ""
        return result.stderr
