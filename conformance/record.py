"""Asks the real programs about every probe, and writes what they did to records/: python record.py [AGENT]...

`make conformance` runs this without a network. With --new, only probes that have no record yet are asked.
"""

import json
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from probes import (
    claude_commands,
    claude_edges,
    claude_files,
    claude_grants,
    claude_hooks,
    claude_reading,
    claude_settings,
    codex,
    copilot,
    gemini,
    projects,
    repositories,
    results,
)
from stage import PRINT_A_RESULT, PROGRAMS, RAN, REFUSED, Call, Probe, Seen, Stage, refuse_a_network

RECORDS = Path(__file__).parent / "records"
PROBES = {
    "claude_code": (
        claude_hooks.probes,
        claude_settings.probes,
        claude_commands.probes,
        claude_files.probes,
        claude_reading.probes,
        claude_edges.probes,
        projects.claude_code,
        results.claude_code,
        claude_grants.probes,
        repositories.claude_code,
    ),
    "codex": (codex.probes, projects.codex, results.codex, repositories.codex),
    "copilot": (copilot.probes, projects.copilot, results.copilot, repositories.copilot),
    "gemini": (gemini.probes, results.gemini, repositories.gemini),
}


@click.command(help=__doc__)
@click.argument("agents", nargs=-1, type=click.Choice(list(PROBES)))
@click.option("--new", "only_new", is_flag=True)
def main(agents: Sequence[str], only_new: bool) -> None:
    refuse_a_network()
    for agent in agents or PROBES:
        _record(agent, only_new)


def _record(agent: str, only_new: bool) -> None:
    driver = import_module(f"drivers.{agent}")
    probes = [probe for source in PROBES[agent] for probe in source()]
    file = RECORDS / f"{agent}.jsonl"
    earlier = [json.loads(line) for line in file.read_text().splitlines()[1:]] if only_new and file.exists() else []
    known = {json.dumps([each["files"], [call[:2] for call in each["calls"]]]): each for each in earlier}

    def record_of(probe: Probe) -> dict[str, Any]:
        return (known.get(json.dumps([probe.files, probe.calls])) or _ask(driver, probe)) | {"name": probe.name}

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        records = list(threads.map(record_of, probes))
    version = json.loads((PROGRAMS / driver.PACKAGE / "package.json").read_text())["version"]
    file.write_text("".join(json.dumps(line) + "\n" for line in [{"version": version}, *records]))
    click.echo(f"{agent} {version}: {len(records)} settings, {sum(len(probe.calls) for probe in probes)} calls")


def _ask(driver: Any, probe: Probe) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="probe-", ignore_cleanup_errors=True) as root:
        stage = Stage(Path(root), probe.files)
        try:
            seen = driver.ask(stage, stage.filled(probe.calls))
        except RuntimeError as error:
            raise click.ClickException(f"{probe.name}: {error}\n{(stage.home / 'stderr.log').read_text()}") from None
    seen = [_judged_by_its_result(call, stage) or each for call, each in zip(probe.calls, seen, strict=True)]
    calls = [[*call, each.result] for call, each in zip(probe.calls, seen, strict=True)]
    for call, each in zip(calls, seen, strict=True):
        click.echo(f"{probe.name}: {json.dumps(call)} {each.said[:200]!r}", err=True)
    return {"name": probe.name, "files": probe.files, "calls": calls}


def _judged_by_its_result(call: Call, stage: Stage) -> Seen | None:
    command = call[1].get("command", "")
    if not command.startswith(PRINT_A_RESULT):
        return None
    printed = command.replace(PRINT_A_RESULT, "RESULT-").encode()
    return Seen(RAN if any(printed in request for request in stage.model_requests) else REFUSED)


if __name__ == "__main__":
    main()
