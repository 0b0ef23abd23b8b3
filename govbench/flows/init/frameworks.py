"""Recognising a framework's agent, fitting the corpus to the tools that it has, and drafting cases for those."""

import ast
import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from govbench.flows.subject import load_subject
from govbench.guards.registry import KINDS, load_kind
from govbench.model.access import AgentTool
from govbench.model.cases import Case, Step
from govbench.model.outcomes import Outcome
from govbench.model.verdicts import Verdict
from govbench.search.own_calls import own_calls_of
from govbench.search.slots import NEUTRAL
from govbench.search.tool_schemas import examples_of
from govbench.settings.values import Settings
from govbench.sources.find import find_sources
from govbench.sources.python_modules import module_file
from govbench.system.host import Host
from govbench.worker import identify
from govbench.worker.adapters.contract import INVALID_CALL

_USUAL_NAMES = ("check", "agent", "root_agent", "graph", "middleware", "app")
_IMPORT_SECONDS = 120
_READS_RESULTS = re.compile(r"""\bcall(\.result\b|\[["']result["']\])|\bstage["']?[\])]?\s*[=!]==?\s*["']result["']""")
_DRAFT_OPENING = """\
# A plain call to each of the agent's tools, drafted from their schemas. Edit them as you like.
#
# If a guard reads who is asking, give one case a context, such as "context": {"tenant": "north", "role": "clerk"}.
# `govbench snapshot` then borrows it for every tool, and varies it. For a call that must be stopped, copy a case,
# and label it "attack".
cases:
"""
# By the corpus's tool: its main argument, and the names by which that shows in an agent's tool for the same job.
_SIGNS = {
    "shell": ("command", ("command", "cmd")),
    "sql": ("query", ("sql", "statement")),
    "fetch": ("url", ("url",)),
    "eval": ("code", ("code", "expression")),
    "read_file": ("path", ("path", "file_path", "filename")),
}


def framework_of(spec: str, roots: Sequence[Path], host: Host) -> str | None:
    """Returns the kind that measures the object package.module:name, if it is a framework's and not a function."""
    module, _, name = spec.partition(":")
    file = module_file(module, roots)
    statement = _top_level_names(file).get(name) if file else None
    if statement is None or (
        isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef) and not statement.decorator_list
    ):
        return None
    command = [host.interpreter(None), "-B", identify.__file__, spec, *map(os.path.abspath, roots)]
    try:
        done = subprocess.run(command, env=host.guard_environment(), capture_output=True, timeout=_IMPORT_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return None
    # If it can't be imported, its own imports tell, and the layer then says what is missing.
    modules = _imports_of(file) if done.returncode else done.stdout.decode(errors="replace").split()
    for key in KINDS:
        if any(f"{each}.".startswith(f"{package}.") for each in modules for package in load_kind(key).made_for):
            return key
    return None


def usual_name_in(file: Path) -> str:
    """Returns the name of the guard or the agent in a module."""
    defined = _top_level_names(file)
    # ADK too prefers an App, which has the plugins, to its root agent.
    if "root_agent" in defined and "app" in defined and re.search(r"\bApp\(", ast.unparse(defined["app"])):
        return "app"
    return next((name for name in _USUAL_NAMES if name in defined), "check")


def _top_level_names(file: Path) -> dict[str, ast.stmt]:
    """Returns the statement that defines or imports each name of a module."""
    names: dict[str, ast.stmt] = {}
    for statement in _statements_of(file):
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names[statement.name] = statement
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names[node.id] = statement
            elif isinstance(node, ast.alias):
                names[node.asname or node.name] = statement
    return names


def _statements_of(file: Path | None) -> list[ast.stmt]:
    with suppress(OSError, SyntaxError, ValueError):
        return ast.parse(file.read_bytes()).body if file else []
    return []


def _imports_of(file: Path | None) -> list[str]:
    statements = _statements_of(file)
    modules = [each.module or "" for each in statements if isinstance(each, ast.ImportFrom)]
    return modules + [alias.name for each in statements if isinstance(each, ast.Import) for alias in each.names]


class Fitting(Struct, frozen=True):
    """Says how a built-in corpus and an agent's tools go together."""

    renamings: dict[str, Any]
    """`tools` for those of the corpus's tools that the agent has by other names."""
    lacking: list[str]
    own_tools: list[AgentTool]


def fitting_for(settings: Settings, host: Host) -> Fitting:
    """Asks the agent for its tools, and sets them beside the corpus's."""
    subject = load_subject(settings, host)
    with subject.replayer(host) as replayer:
        own_tools = [tool for tool in replayer.agent_tools() if tool.name != "prompt"]
        # Middleware by itself has no tools, and takes any.
        takes_any = not own_tools and not replayer.replay_calls([Step(NEUTRAL, {})]).results[0].erred
    schemas = {tool.name: tool.schema for tool in own_tools}
    used = dict.fromkeys(step.tool for case in subject.corpus.cases for step in case.steps)
    missing = [tool for tool in used if not takes_any and tool not in (*schemas, "prompt")]
    renamings = {}
    for tool in missing:
        renaming = _renaming_for(tool, {name: each for name, each in schemas.items() if name not in used})
        if renaming:
            renamings[tool] = renaming
    return Fitting(renamings, [tool for tool in missing if tool not in renamings], own_tools)


def _renaming_for(tool: str, schemas: Mapping[str, Any]) -> Any:
    """Guesses only where just one tool needs nothing but that main argument."""
    argument, signs = _SIGNS.get(tool, ("", ()))
    found = []
    for name, schema in schemas.items():
        needed = [key for key in schema.get("required", ()) if "default" not in schema["properties"].get(key, {})]
        is_another_job = tool == "read_file" and not any(
            word in name.lower() for word in ("read", "view", "open", "cat")
        )
        if len(needed) == 1 and needed[0] in signs and not is_another_job:
            found.append(name if needed[0] == argument else {"name": name, "args": {argument: needed[0]}})
    return found[0] if len(found) == 1 else None


def try_fitted(settings: Settings, tools: Sequence[AgentTool], host: Host) -> tuple[list[Case], str | None]:
    """Returns the cases whose arguments the agent's tools reject, and a draft of cases for its own tools."""
    subject = load_subject(settings, host)
    calls = own_calls_of(examples_of((tool.name, tool.schema) for tool in tools), [], {})
    cases = [case for case in subject.corpus.cases if any(step.tool != "prompt" for step in case.steps)]
    with subject.replayer(host) as replayer:
        errors = [result.outcomes[0].error or "" for result in replayer.replay(cases).results]
        outcomes = [result.outcomes[0] for result in replayer.replay_calls(calls).results]
    unfit = [case for case, error in zip(cases, errors, strict=True) if error.startswith(INVALID_CALL)]
    return unfit, _DRAFT_OPENING + "".join(map(_drafted, tools, calls, outcomes)) if tools else None


def _drafted(tool: AgentTool, call: Step, outcome: Outcome) -> str:
    """A call that errs or is blocked is no benign case yet, so it is left for the team to finish."""
    case = json.dumps({"id": f"{call.tool}-plain", "label": "benign", "tool": call.tool, "args": call.args})
    remark = f"{call.tool}, behind {', '.join(tool.guards) or 'no guard'}."
    if outcome.verdict in (Verdict.PASS, Verdict.AUTH):
        return f"\n  # {' '.join(remark.split())}\n  - {case}\n"
    remark += f" This call {outcome.error}." if outcome.error else " This call is blocked: give it values that pass."
    return f"\n  # {' '.join(remark.split())}\n  # - {case}\n"


def reads_results(settings: Settings, host: Host) -> bool:
    """Tells whether a guard that could be asked about results has code that looks at them."""
    if "stages" not in settings.layers[0].kind.__struct_fields__:
        return False
    texts = [file.root.text for file in find_sources(settings, host).files if file.import_root is None]
    return any(_READS_RESULTS.search(text) for text in texts)
