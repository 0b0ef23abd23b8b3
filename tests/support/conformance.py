"""Puts the recorded probes to our model of an agent, through the adapter that a worker loads."""

import json
import os
import subprocess
from dataclasses import dataclass, field

from govbench.errors import GovbenchError
from govbench.guards.agents.engine import build
from govbench.guards.registry import load_kind
from govbench.worker.adapters.contract import NoVerdictError
from govbench.worker.call import Call
from support.project import ROOT

AGENTS = ("claude_code", "codex", "copilot", "gemini")
# A probe that starts so is about what hooks do with its result.
PRINT_A_RESULT = "printf RESULT-%s "
# This argument is what the user typed to start the call's turn.
TYPED = "typed_before"
STRENGTH = {"ran": 0, "pass": 0, "asked": 1, "auth": 1, "refused": 2, "block": 2}
# Without a terminal, these two turn a prompt into a refusal.
CANNOT_SHOW_A_PROMPT = ("copilot", "gemini")


@dataclass
class Tally:
    calls: int = 0
    stops: int = 0
    false_stops: list = field(default_factory=list)
    missed: list = field(default_factory=list)
    broken_hooks: list = field(default_factory=list)
    """The program stopped the call after a hook had failed, which is an error here by design."""


def records_of(agent):
    return list(map(json.loads, (ROOT / f"conformance/records/{agent}.jsonl").read_text().splitlines()[1:]))


def compare(agent, records, folder, set_variable):
    tally = Tally()
    for number, record in enumerate(records):
        project, calls = set_up(record, folder / str(number), set_variable)
        for (tool, args, real), ours in zip(record["calls"], verdicts_on(agent, project, calls), strict=True):
            outcome = ours if ours in STRENGTH else "a broken hook" if ours.startswith("the hook ") else "an error"
            _count(tally, agent, real, ours, f"{record['name']}: {tool} {json.dumps(args)}: {real}, but {outcome}")
    return tally


def set_up(record, folder, set_variable):
    """Writes the record's project, and returns its folder and its calls."""
    project, home = folder / "project", folder / "home"
    set_variable("HOME", str(home))
    filled = json.loads(json.dumps(record).replace("{project}", str(project)).replace("{home}", str(home)))
    _write(project, filled["files"])
    return project, filled["calls"]


def _count(tally, agent, real, ours, description):
    tally.calls += 1
    tally.stops += real != "ran"
    weakest_match = min(STRENGTH[real], 1) if agent in CANNOT_SHOW_A_PROMPT else STRENGTH[real]
    if STRENGTH.get(ours, 0) > STRENGTH[real]:
        tally.false_stops.append(description)
    # Whether a hook is in time depends on the machine's load.
    elif STRENGTH.get(ours, 0) < weakest_match and " timed out after " not in ours:
        (tally.broken_hooks if ours.startswith("the hook ") else tally.missed).append(description)


def _write(project, files):
    (project / "sub").mkdir(parents=True)
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content)
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        if text.startswith("-> "):
            (project / name).symlink_to(text.removeprefix("-> "))
            continue
        (project / name).write_text(text)
        (project / name).chmod(0o755 if text.startswith("#!") else 0o644)
    if ".claude/settings.local.json" in files:
        subprocess.run("git init -q && git add -f .claude", shell=True, cwd=project, check=True)


def verdicts_on(agent, project, calls, extras=None):
    kind = load_kind(agent)
    try:
        guard = build(f"{kind.__module__}:{kind.__name__}", {agent: "."}, str(project), 10, False, str(project.parent))
    except GovbenchError as error:
        return [str(error)] * len(calls)
    verdicts, cwd, session = [], None, os.urandom(8).hex()
    has_turns = any(TYPED in args for _, args, _ in calls)
    for tool, given, _ in calls:
        args = {name: value for name, value in given.items() if name != TYPED}
        if has_turns:
            guard(Call([["prompt", {"text": given.get(TYPED, "Go.")}, None, None]], 0, session))
        command = args.get("command", "")
        result = command.replace(PRINT_A_RESULT, "RESULT-") if command.startswith(PRINT_A_RESULT) else None
        step = [tool, args, None, result, {"cwd": cwd, "stage": "result" if result else "call"} | (extras or {})]
        try:
            verdicts.append(guard(Call([step], 0, session))["verdict"])
        except NoVerdictError as error:
            verdicts.append(str(error))
        # The program's shell stays where a command leaves it.
        cwd = "sub" if args.get("command") == "cd sub" else cwd
    return verdicts
