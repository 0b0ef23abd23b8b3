"""A project's files, as a coding agent reads them when it starts there."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from govbench.documents.document import Document, FieldError, Key, under
from govbench.documents.json import parse_json
from govbench.guards.files import Files

# Their members are settings in their own right.
_SECTIONS = ("hooks", "permissions", "tools")
_STRING_OR_COMMENT = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?\*/', re.DOTALL)


class Project:
    """Reads files by their names from the project's root, and keeps what a report must say about them."""

    def __init__(self, root: Path, files: Files) -> None:
        self.root = Path(os.path.abspath(root))
        self.files = files
        self.names_read: list[str] = []
        self.notices: list[str] = []
        """Each goes on from "The layer NAME"."""
        self.dropped: dict[str, tuple[int, str]] = {}
        """By name, the line and the mistake for which the agent passes over a file, or a part of it."""
        self.wiring: dict[str, Any] = {}
        """The settings whose change no verdict need show, each under its key and file."""

    def text(self, name: str) -> str | None:
        """Returns a file's text, or None if the project has no such file."""
        text = self.files.read_text(self.root / name)
        if text is not None:
            self.names_read.append(name)
        return text

    def json(self, name: str, comments: bool = False) -> Document | None:
        """Returns a JSON file, which may have `comments` if the agent allows them, or None if there is no such file."""
        text = self.text(name)
        if text and comments:
            text = _STRING_OR_COMMENT.sub(lambda match: match["string"] or "\n" * match[0].count("\n"), text)
        return None if text is None else self._as_wiring(name, parse_json(text, self._shown(name)))

    def toml(self, name: str) -> Document | None:
        """Returns a TOML file, or None if the project has no such file."""
        text = self.text(name)
        if text is None:
            return None
        # Imported here, because every worker pays for what the engine imports.
        from govbench.documents.toml import parse_toml

        return self._as_wiring(name, parse_toml(text, self._shown(name)))

    def names_below(self, folder: str, suffix: str) -> list[str]:
        """Returns the names of the files with this suffix in a folder and its subfolders."""
        paths = self.files.files_below(self.root / folder)
        return [os.path.relpath(path, self.root) for path in paths if path.suffix == suffix]

    def name_of(self, path: str) -> str | None:
        """Returns a path that a setting gives as a name from the root, or None if it is outside the project."""
        name = os.path.relpath(self.root / path, self.root)
        return None if path.startswith("~") or name.split(os.sep)[0] == os.pardir else name

    def note_measured(self, name: str, keys: Collection[str]) -> None:
        """Says that verdicts show the effect of these keys of a file, so that they are no mere wiring."""
        for key in keys:
            self.wiring.pop(f"{key} in {name}", None)

    @contextmanager
    def dropping_if_invalid(self, document: Document, consequence: str, *keys: Key) -> Iterator[None]:
        """Turns a FieldError into a notice, for a mistake below `keys` that makes the agent carry on without it."""
        try:
            with under(*keys):
                yield
        except FieldError as error:
            place = f"{document.name}:{document.line(*error.keys)}" if document.lines else document.name
            name = os.path.relpath(document.name, self.root)
            self.dropped[name] = (document.line(*error.keys), f"{error.at('')} So {consequence}.")
            self.notices.append(f"has an invalid setting, so {consequence}. {error.at(place)}")

    def _shown(self, name: str) -> str:
        return os.path.relpath(self.root / name)

    def _as_wiring(self, name: str, document: Document) -> Document:
        settings = document.value if isinstance(document.value, dict) else {"the content": document.value}
        for key, value in settings.items():
            if key in _SECTIONS and isinstance(value, dict):
                self.wiring |= {f"{key}.{member} in {name}": item for member, item in value.items()}
            else:
                self.wiring[f"{key} in {name}"] = value
        return document
