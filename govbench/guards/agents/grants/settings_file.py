"""Reading modes, switches, lists and servers from one file of settings, each with its line."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from govbench.documents.shapes import listed
from govbench.guards.agents.grants.declared import Declarations, DeclaredSetting
from govbench.guards.agents.project import Project
from govbench.guards.templates import as_text, follow
from govbench.model.changes import Reach

OPENS, CLOSES, UNCLEAR = 1, -1, None
_LONGEST_VALUE = 120
_SERVER_KEYS = ("command", "args", "url", "httpUrl", "cwd", "env", "headers", "http_headers", "headersHelper")


class SettingsFile:
    """Gives a file's settings by dotted keys. Keyword arguments become fields of the `DeclaredSetting`."""

    def __init__(self, name: str, text: str, value: Any) -> None:
        self.name = name
        self.text = text
        self.value = value

    @staticmethod
    def read(project: Project, name: str, comments: bool = False) -> "SettingsFile":
        """Reads a JSON or TOML file. One that the project lacks has no settings."""
        document = project.toml(name) if name.endswith(".toml") else project.json(name, comments)
        return SettingsFile(name, project.files.read_text(project.root / name) or "", document and document.value)

    def get(self, key: str) -> Any:
        """Returns the value at a key, or None."""
        return follow(self.value, key)

    def line(self, key: str) -> int:
        """Returns the line of a key."""
        return self.text.count("\n", 0, self._offset_of(key)) + 1

    def with_lines(self, key: str, members: Iterable[Any]) -> Iterator[tuple[Any, int]]:
        """Yields the members of the list or mapping at a key, each with its line."""
        offset, line = self._offset_of(key), self.line(key)
        for member in members:
            found = self._find(as_text(member), offset)
            line += self.text.count("\n", offset, found)
            offset = found + 1
            yield member, line

    def mode(self, key: str, openness: Mapping[Any, int], **fields: Any) -> Iterator[DeclaredSetting]:
        """Yields the setting, if it is set. A value that `openness` lacks is unclear."""
        value = self.get(key)
        if value is not None:
            rank = openness.get(value) if isinstance(value, str | bool) else UNCLEAR
            yield self._setting(key, self.line(key), shown(value), openness=rank, details=value, **fields)

    def switch(self, key: str, openness: int, when: bool = True, **fields: Any) -> Iterator[DeclaredSetting]:
        """Yields a setting that has an effect only `when` it is true, or only when it is false."""
        return self.mode(key, {when: openness, not when: 0}, **fields)

    def members(self, key: str, openness: int | None, **fields: Any) -> Iterator[DeclaredSetting]:
        """Yields each member of a list."""
        for member, line in self.with_lines(key, map(as_text, listed(self.get(key)))):
            yield self._setting(key, line, member, member=member, openness=openness, **fields)

    def unclear(self, *keys: str, **fields: Any) -> Iterator[DeclaredSetting]:
        """Yields settings that can grant something, in ways that govbench doesn't follow."""
        for key in keys:
            yield from self.mode(key, {}, **fields)

    def entries(self, key: str) -> Iterator[tuple[str, Any, int]]:
        """Yields the name, value and line of each entry of a mapping."""
        mapping = self.get(key)
        for name, line in self.with_lines(key, mapping if isinstance(mapping, dict) else ()):
            yield name, mapping[name], line

    def _setting(self, key: str, line: int, value: str, **fields: Any) -> DeclaredSetting:
        return DeclaredSetting(file=self.name, line=line, setting=key, value=value, **fields)

    def _offset_of(self, key: str) -> int:
        offset = 0
        for part in key.split("."):
            offset = self._find(part, offset)
        return offset

    def _find(self, text: str, start: int) -> int:
        """The parsers keep few lines, so a value is looked for in the text, after the keys that lead to it."""
        for spelling in (json.dumps(text, ensure_ascii=False), json.dumps(text), f"'{text}'", text):
            found = self.text.find(spelling, start)
            if found >= 0:
                return found
        return start


def add_servers(
    declared: Declarations, file: SettingsFile, key: str, only: str = "", never: str = "", off: Collection[str] = ()
) -> None:
    """Adds the MCP servers at `key`, less those in `off`. `only` and `never` are the keys for a server's tools."""
    for name, server, line in file.entries(key):
        if not isinstance(server, dict) or name in off or server.get("enabled") is False or server.get("disabled"):
            continue
        address = server.get("url") or server.get("httpUrl")
        # Arguments and addresses often hold a token, so only the program or the host is shown.
        program = shown(server.get("command")).partition(" ")[0]
        where = re.sub(r"^\w+://([^/]*@)?|[/?].*", "", str(address)) if address else program
        place: dict[str, Any] = {"file": file.name, "line": line, "setting": key, "member": name, "openness": OPENS}
        details = {each: server[each] for each in _SERVER_KEYS if server.get(each)}
        reach = Reach.NETWORK if address else Reach.PROGRAMS
        declared.settings.append(DeclaredSetting(**place, value=f"{name} ({where})", details=details, reach=reach))

        part = declared.parts[f"the server {name}"] = declared.new_part()
        part.settings += file.switch(f"{key}.{name}.trust", OPENS)
        part.settings += file.unclear(f"{key}.{name}.default_tools_approval_mode", f"{key}.{name}.tools", is_limit=True)
        if only and only not in server:
            every_tool: dict[str, Any] = place | {"setting": f"{key}.{name}.{only}", "member": "*"}
            part.settings.append(DeclaredSetting(**every_tool, value="every tool", is_limit=True))
        for tools, openness in ((only, OPENS), (never, CLOSES)):
            part.settings += file.members(f"{key}.{name}.{tools}", openness, is_limit=True)


def shown(value: Any) -> str:
    """Returns a value as one short line."""
    text = " ".join(as_text(value).split())
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
