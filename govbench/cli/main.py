"""The `govbench` command."""

from importlib import import_module
from typing import Any

import click

from govbench.cli import completion  # noqa: F401  (click must know our completion before it looks up a command)
from govbench.cli.shell import collect_garbage_rarely, orderly_end
from govbench.version import VERSION

# The commands by job, with their summaries, which stand here so that `--help` imports none of them.
_JOBS = {
    "Every day": {
        "run": "Measure the guard, and fail if it got worse.",
        "diff": "Show what this change newly allows, with nothing to set up.",
        "accept": "Record that a change is intended, and why.",
        "explain": "Replay one case or call, and show what each layer saw and said.",
    },
    "Set up and record": {
        "init": "Write the settings and the workflow, and record the guard.",
        "demo": "Show a pass and a caught regression, with no set-up.",
        "baseline": "Record the guard's verdicts as the baseline.",
        "snapshot": "Pin the guard's verdicts on calls derived from its own rules.",
    },
    "Look for gaps": {
        "access": "List what the agent can do here without asking.",
        "mutate": "Break the guard one rule at a time, and list what the gate misses.",
        "probe": "Respell stopped attacks, and show which then get through.",
        "separation": "Measure how well a scorer tells attacks from benign work.",
    },
    "Cases and settings": {
        "corpus": "List, check and export corpora.",
        "import": "Write cases from another format as a corpus.",
        "schema": "Print the JSON Schema of govbench.yml or of a corpus.",
    },
    "In CI": {
        "merge": "Gate a run from its shards' files.",
        "comment": "Post a saved report on a pull request from a fork.",
        "verify": "Check a run's in-toto statement against the files here.",
    },
}
# The module of this package that each command is in, and its name there.
_PLACES = {name: (name, "command") for commands in _JOBS.values() for name in commands}
_PLACES |= {"import": ("importing", "command"), "merge": ("run", "merge_command")}


class _LazyGroup(click.Group):
    """Imports only the command that is asked for, and runs it in the shared shell."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_PLACES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _PLACES:
            return None
        module, name = _PLACES[cmd_name]
        command: click.Command = getattr(import_module(f"govbench.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _PLACES))
        for job, commands in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        collect_garbage_rarely()
        with orderly_end():
            return super().invoke(ctx)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION)
def main() -> None:
    """Replay labelled tool calls through your guard, and fail when it gets worse.

    Exit codes: 0 pass, 1 error, 2 usage, 3 gate failed.
    """
