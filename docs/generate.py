"""Rewrites the parts of the manual that come from the code, the examples or real runs: `make docs`."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from govbench.cli.main import main
from govbench.flows.init.installs import JobSetup
from govbench.flows.init.workflow import PLACEHOLDER, workflow_text
from govbench.guards.registry import all_kinds
from govbench.model.rules import BaselineRemedy, Rule, SnapshotRemedy

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
REMEDIES = {
    BaselineRemedy.UNDO_OR_ACCEPT: "Undo it, or [accept it](../guides/red-check.md#accept-a-change).",
    BaselineRemedy.FIX_OR_ACCEPT: "Fix the guard, or [accept the change](../guides/red-check.md#accept-a-change).",
    BaselineRemedy.RECORD_AGAIN: "Run `govbench baseline`, and commit it. It asks for a reason if one is needed.",
    BaselineRemedy.RECORD_THE_FIRST: "Run `govbench baseline`, and commit it.",
    BaselineRemedy.RECORD_THE_GAIN: "Run `govbench baseline` and commit it, to hold on to the gain.",
    SnapshotRemedy.FIX_OR_ACCEPT: "Restore the rule, or [accept the change](../guides/red-check.md#accept-a-change).",
    SnapshotRemedy.TAKE_AGAIN: "Run `govbench snapshot`, and commit it.",
}
# A slow machine adds lines of progress, and the base's commit has another digest each time.
VARYING = re.compile(r"govbench: .* after \d+ s.*\n|Compared with .*\n(  .*\n)*\n?|-\w{8}-\w{6}(?=\.json)")
A_NEW_ALLOW_RULE = r"""
mkdir .claude
rules() { printf '{"permissions": {"allow": [\n%b\n]}}\n' "$1" >.claude/settings.json; }
rules '"Bash(make test)"'
git init -q -b main && git add . && git commit -q -m Start
rules '"Bash(make test)",\n"Bash(ruby:*)"'
"""
TUTORIAL_BLOCK = re.compile(r"<!-- save as (\S+) -->\n```\w+\n(.*?)```|```console\n(.*?)```", re.DOTALL)


def commands(command: click.Command, name: str) -> Iterator[str]:
    context = click.Context(command, info_name=name)
    if isinstance(command, click.Group):
        for each in command.list_commands(context):
            yield from commands(command.get_command(context, each), f"{name} {each}")
        return
    usage = " ".join([name, *command.collect_usage_pieces(context)])
    yield f"## {name}\n\n`{usage}`\n\n{' '.join(command.help.split())}\n"
    records = [each.get_help_record(context) for each in command.params if isinstance(each, click.Option)]
    rows = [f"| `{flag}` | {' '.join(text.split())} |" for flag, text in (map(_cell, each) for each in records if each)]
    if rows:
        yield "\n".join(["| Flag | Meaning |", "|---|---|", *rows, ""])


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("<", "\\<")


def kinds() -> str:
    rows = ["| Kind | What it does | Other keys |", "|---|---|---|"]
    for kind in dict.fromkeys(all_kinds().values()):
        key, *others = (field.encode_name for field in msgspec.structs.fields(kind))
        summary = kind.__doc__.splitlines()[0]
        rows.append(f"| `{key}` | {summary} | {', '.join(f'`{each}`' for each in others)} |")
    return "\n".join(rows) + "\n"


def with_rules(text: str) -> str:
    for rule in Rule:
        remedy = REMEDIES.get(rule.declaration.remedy) or rule.declaration.remedy.removesuffix(".") + "."
        entry = rf"(## {rule}\n.*?\*\*Level:\*\*)[^\n]*(.*?\*\*Remedy:\*\*)[^\n]*"
        text = re.sub(entry, rf"\1 {rule.declaration.level}\2 {remedy}", text, count=1, flags=re.DOTALL)
    return text


def with_real_output(text: str, start: str = "") -> str:
    """Follows a page in a folder that the script `start` has set up, and puts below each command what it printed."""
    identity = {"NAME": "Reader", "EMAIL": "reader@example.com"}
    environment = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
    environment |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}", "LC_ALL": "C.UTF-8"}

    def follow(block: re.Match[str]) -> str:
        file, content, session = block.groups()
        if file:
            Path(folder, file).write_text(content)
            return block[0]
        shown, code = "", 0
        for line in re.findall(r"^\$ (.*)", session, re.MULTILINE):
            command = ["sh", "-c", f"exec 2>&1; (exit {code}); {line}"]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
            shown += f"$ {line}\n" + VARYING.sub("", done.stdout)
            code = done.returncode
        return f"```console\n{shown}```"

    with TemporaryDirectory() as folder:
        subprocess.run(["sh", "-ec", start], cwd=folder, env=environment, check=True, timeout=60)
        return TUTORIAL_BLOCK.sub(follow, text)


def generated(page: Path) -> str:
    """Returns the page as it should be."""
    setup = JobSetup(composite=False, steps=[], left_to_the_user=[], packages=[], variables=[])
    parts = {"commands": lambda: "\n".join(commands(main, "govbench")), "kinds": kinds}

    def filled(opening: str, closing: str, content) -> str:
        return re.sub(f"({opening}).*?({closing})", lambda at: at[1] + content(at) + at[at.lastindex], text, flags=re.S)

    text = page.read_text()
    text = filled(r"<!-- generated: (\w+) -->\n", "<!-- end -->", lambda at: parts[at[2]]())
    text = filled(r"<!-- from (\S+) -->\n```\w+\n", "```", lambda at: (ROOT / at[2]).read_text())
    workflow = workflow_text("govbench", PLACEHOLDER, setup, os.curdir)
    text = filled(r"<!-- the workflow of init -->\n```yaml\n", "```", lambda at: workflow)
    with_a_new_rule = partial(with_real_output, start=A_NEW_ALLOW_RULE)
    finish = {"rules.md": with_rules, "tutorial.md": with_real_output, "README.md": with_a_new_rule}
    return finish.get(page.name, str)(text)


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(generated(each))
