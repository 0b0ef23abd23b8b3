"""Two versions of a coding agent's files, and how their grants differ."""

import json

from govbench.guards.registry import load_kind

CLAUDE = ".claude/settings.json"


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
    return folder


def changed_grants(folder, before, after, agent="claude_code"):
    folders = write_files(folder / "base", before), write_files(folder / "head", after)
    return list(load_kind(agent)(".").changed_grants(*folders))


def summary(change):
    """Returns a change as `direction edit rule`, and what its first call is about."""
    words = f"{'unclear' if change.is_unclear else change.direction} {change.edit} {change.rule}"
    return f"{words} -> {next(iter(change.calls[0].args.values()), change.calls[0].tool)}" if change.calls else words
