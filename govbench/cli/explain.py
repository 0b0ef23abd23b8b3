"""`govbench explain`."""

import os
from typing import Any

import click

from govbench.cli.options import shared_options
from govbench.cli.shell import Exit
from govbench.cli.terminal import this_host
from govbench.documents.json import parse_value
from govbench.errors import GovbenchError
from govbench.flows.explain import explain, explain_call
from govbench.flows.found import nearest_settings
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.store.target import named_target
from govbench.system.console import show


@click.command("explain")
@click.argument("wanted_id", metavar="[ID]", required=False)
@click.option("--shell", metavar="COMMAND", help="Ask about this command instead. It is never run.")
@click.option("--call", metavar="JSON", help="Ask about a call instead: an object with tool and args.")
@shared_options("config", "corpus", "guard", "outputs", "baseline", "base", "timeout")
def command(wanted_id: str | None, shell: str | None, call: str | None, **given: Any) -> None:
    """Replay one case or call, and show what each layer saw and said. Exits 1 if one gave no verdict."""
    if [wanted_id, shell, call].count(None) != 2:
        raise click.UsageError("Give one of ID, --shell and --call.")
    flags = Flags(**given)
    if wanted_id is None:
        record = {"tool": "shell", "args": {"command": shell}} if call is None else _parse_call(call)
        explanation = explain_call(record, nearest_settings(flags), this_host())
    else:
        settings = load_settings(flags)
        explanation = explain(wanted_id, settings, this_host(), named_target(flags, settings, os.environ))
    show(explanation.text)
    raise SystemExit(Exit.PASS if explanation.answered else Exit.ERROR)


def _parse_call(text: str) -> dict[str, Any]:
    record = parse_value(text.encode(errors="replace").decode(), "--call", 1)
    if not isinstance(record, dict):
        raise GovbenchError('--call: expected an object, such as {"tool": "read_file", "args": {"path": ".env"}}.')
    if "tool_name" in record:
        # A hook's event is what people have at hand.
        return {"tool": record["tool_name"], "args": record.get("tool_input", {})}
    return record
