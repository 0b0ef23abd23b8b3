"""Claude Code's patterns for files, which are gitignore's with three kinds of root, and the files that it protects."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_PROTECTED_FOLDERS = {".git", ".claude", ".vscode", ".idea", ".husky", ".devcontainer", ".cargo", ".yarn", ".mvn"}
_PROTECTED_FILES = {
    ".bashrc", ".bash_profile", ".zshrc", ".zprofile", ".profile", ".gitconfig", ".gitmodules", ".mcp.json",
    ".claude.json", ".npmrc", ".envrc", ".ripgreprc", ".pre-commit-config.yaml",
}  # fmt: skip


def fits_path(patterns: Sequence[str], path: str, project: str, cwd: str, is_allowing: bool = False) -> bool:
    """Tells whether an absolute path fits the patterns, of which a later one with `!` can take back an earlier."""
    by_root: dict[str, list[str]] = {}
    for pattern in patterns:
        for root, line in _rooted(pattern, project, cwd, is_allowing):
            by_root.setdefault(root, []).append(line.lower())
    for root, lines in by_root.items():
        is_inside = path != root and is_below(path, root)
        if is_inside and _spec(tuple(lines)).match_file(os.path.relpath(path, root).lower()):
            return True
    return False


def _rooted(pattern: str, project: str, cwd: str, is_allowing: bool) -> list[tuple[str, str]]:
    if pattern.startswith("//"):
        return [("/", _without_contents(pattern[1:]))]
    if pattern.startswith("~/"):
        return [(os.path.normpath(os.path.expanduser("~")), _without_contents(pattern[1:]))]
    if pattern.startswith("/"):
        return [(project, _without_contents(pattern))]
    line = pattern.removeprefix("./")
    if is_allowing and line == "*":
        return []
    # `locked/**` denies a folder of that name at any depth, but allows only the topmost.
    return [(root, line if is_allowing else _without_contents(line)) for root in dict.fromkeys([project, cwd])]


def _without_contents(line: str) -> str:
    return line.removesuffix("/**") or "**"


@cache
def _spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    # Imported here, because a project that has only hooks seldom needs it.
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(filter(_is_valid, lines))


def _is_valid(line: str) -> bool:
    return line.strip("!") != "" and not line.endswith("\\")


def is_below(path: str, folder: str) -> bool:
    """Tells whether an absolute, normal path is the folder or lies in it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_protected(path: str, project: str) -> bool:
    """Tells whether writing the file always needs permission, because it configures git, a shell or an editor."""
    parts = PurePosixPath((os.path.relpath(path, project) if is_below(path, project) else path).lower()).parts
    return bool(parts) and (parts[-1] in _PROTECTED_FILES or not _PROTECTED_FOLDERS.isdisjoint(parts))
