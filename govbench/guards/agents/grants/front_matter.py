"""Skills, commands and subagents: Markdown files whose front matter can allow tools, set a mode and add hooks."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from govbench.documents.shapes import listed
from govbench.errors import GovbenchError
from govbench.guards.agents.grants.declared import DeclaredSetting
from govbench.guards.agents.grants.settings_file import CLOSES, OPENS, UNCLEAR, SettingsFile, shown
from govbench.guards.agents.project import Project
from govbench.model.arguments import texts_in
from govbench.model.cases import Step
from govbench.model.changes import Reach

MODES = {"dontAsk": -1, "plan": -1, "default": 0, "manual": 0, "acceptEdits": 1, "auto": 2, "bypassPermissions": 3}
"""Claude Code's permission modes, by how much they let run unasked."""
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?^---", re.DOTALL | re.MULTILINE)
_KEY_WITH_VALUE = re.compile(
    r"""^["']?(allowed-tools|tools|disallowedTools|permissionMode|mcpServers|mcp-servers|hooks"""
    r"""|name|disable-model-invocation)["']?[ \t]*:"""
    r"(.*(?:\n(?![\w\"']|---).*)*)",
    re.MULTILINE,
)
_TOOL = re.compile(r"[\w*][\w*./-]*(?:\((?:[^()]|\([^()]*\))*+\))?")
_PATH = re.compile(r"[\w.-][\w./-]*")


def files_with_front_matter(project: Project, folder: str, ending: str) -> Iterator[SettingsFile]:
    """Yields the Markdown files below a folder, with those keys of their front matter that name or grant something."""
    for path in _files_below(project.root / folder):
        if not path.name.lower().endswith(ending.lower()):
            continue
        # An agent doesn't refuse a file for a stray byte, so one must not hide its grants here.
        match = _FRONT_MATTER.match(path.read_text(encoding="utf-8-sig", errors="replace"))
        text = match[0] if match else ""
        values = {key: _value_of(key, source) for key, source in _KEY_WITH_VALUE.findall(text)}
        yield SettingsFile(os.path.relpath(path, project.root), text, values)


def tools_in(file: SettingsFile, key: str) -> list[tuple[str, int]]:
    """Returns the tools of a list, or of a text that parts them with commas or spaces, each with its line."""
    tools = [tool for text in texts_in(file.get(key)) for tool in _TOOL.findall(text)]
    return list(file.with_lines(key, tools))


def reach_of_mode(mode: object) -> Reach:
    """Returns what one of Claude Code's modes puts within reach."""
    return Reach.FILES if mode == "acceptEdits" else Reach.PROGRAMS


def subagent_settings(file: SettingsFile, calls: Sequence[Step] = ()) -> Iterator[DeclaredSetting]:
    """Yields a subagent's mode, its servers, and the tools that it has. Without a list, it has them all."""
    yield from file.mode("permissionMode", MODES, reach=reach_of_mode(file.get("permissionMode")), calls=calls)
    yield from file.unclear("mcpServers", "mcp-servers", reach=Reach.PROGRAMS)
    given = tools_in(file, "tools") if file.get("tools") is not None else [("*", 1)]
    lists = [("tools", OPENS, given), ("disallowedTools", CLOSES, tools_in(file, "disallowedTools"))]
    for key, openness, tools in lists:
        for tool, line in tools:
            yield DeclaredSetting(
                file=file.name, line=line, setting=key, member=tool, value=tool, openness=openness, is_limit=True
            )


def hook_settings(project: Project, file: SettingsFile) -> Iterator[DeclaredSetting]:
    """Yields the file's hooks by event. They are not run, and one could approve a call as well as refuse it."""
    entries = list(file.entries("hooks")) or [("", each, file.line("hooks")) for each in listed(file.get("hooks"))]
    for event, groups, line in entries:
        names = [word.lstrip("/") for text in texts_in(groups) for word in _PATH.findall(text.replace("_DIR", " "))]
        folders = (project.root, (project.root / file.name).parent)
        scripts = [
            (folder / name).read_bytes() for folder in folders for name in names if os.path.isfile(folder / name)
        ]
        yield DeclaredSetting(
            file=file.name,
            line=line,
            setting=f"hooks.{event}".rstrip("."),
            value=shown(groups),
            openness=UNCLEAR,
            details=(groups, scripts),
            reach=Reach.PROGRAMS,
        )


def _value_of(key: str, source: str) -> Any:
    """Each key is parsed alone, since agents forgive front matter that is not valid YAML, and much of it is not."""
    if key == "name":
        return source.strip().strip("\"'")
    # Imported here, because it is slow to load, and most skills grant nothing.
    from govbench.documents.yaml import parse_yaml

    with suppress(GovbenchError, KeyError, TypeError):
        return parse_yaml(f"{key}:{source}", key).value[key]
    return source.strip()


def _files_below(folder: Path) -> list[Path]:
    """Follows links, since projects often keep their skills in one place for several agents."""
    files, seen = [], set()
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        if os.path.realpath(parent) in seen:
            subfolders.clear()
            continue
        seen.add(os.path.realpath(parent))
        subfolders[:] = sorted(set(subfolders) - {"node_modules", ".git"})
        files += [Path(parent, name) for name in sorted(names) if os.path.isfile(Path(parent, name))]
    return files
