"""Which files are one user's own, so that their text must enter nothing that we write."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path

from govbench.system.git import repository_root, run_git

_PACKAGE_FOLDERS = {"site-packages", "dist-packages", "node_modules"}
# A git hook has these set, and they would point git at its repository from every folder.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class WhyPrivate(Enum):
    """Lists why a file may hold secrets. Each value follows the file's name in a notice."""

    IGNORED = "git ignores it"
    IN_HOME = "it is in your home folder"
    OUTSIDE = "it is outside the project"


class Privacy:
    """Judges resolved paths for the project whose settings are in `folder`."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._environment = {name: value for name, value in environment.items() if name not in _REPOSITORY_VARIABLES}
        home = Path(environment.get("HOME") or os.sep).resolve()
        self.home = None if home == home.parent else home
        folder = folder.resolve()
        root = repository_root(folder)
        # A repository that ignores the whole folder, or that is the home folder, holds it only by chance.
        is_ours = root and root != self.home and (root == folder or not self._git_ignores(folder))
        self.project = root if root and is_ours else folder

    def is_in_project(self, path: Path) -> bool:
        """Tells whether the path is in the project's repository, or without one, below its settings."""
        return path.is_relative_to(self.project)

    def is_in_packages(self, path: Path) -> bool:
        """Tells whether the path is in a folder of installed packages."""
        parts = path.relative_to(self.project).parts if self.is_in_project(path) else path.parts
        return not _PACKAGE_FOLDERS.isdisjoint(parts)

    def name_of(self, path: Path) -> str:
        """Returns a name for notices, which doesn't give away where the home folder is."""
        if self.home and path.is_relative_to(self.home) and not self.is_in_project(path):
            return f"~/{path.relative_to(self.home)}"
        return os.path.relpath(path, self.project)

    def why_private(self, path: Path, is_installed: bool = False) -> WhyPrivate | None:
        """Returns why a file or folder is private, if it is. An installed package's own files never are."""
        if self.is_in_packages(path):
            return None
        if self.home and path.is_relative_to(self.home) and not is_installed:
            is_the_projects = self.is_in_project(path) and self.project.is_relative_to(self.home)
            if not is_the_projects:
                return WhyPrivate.IN_HOME
        return WhyPrivate.IGNORED if path != self.project and self._is_ignored(path) else None

    def tracked_files(self) -> set[Path]:
        """Returns the project's files that git tracks, which spares asking about each."""
        listing = self._git(self.project, "ls-files", "-z")
        return {self.project / os.fsdecode(name) for name in listing.stdout.split(b"\0")} if listing else set()

    def _is_ignored(self, path: Path) -> bool:
        root = repository_root(path.parent)
        is_in_project = self.is_in_project(path)
        by_git = self._git_ignores(path) if root and (self.is_in_project(root) or not is_in_project) else None
        if by_git is None:
            # `init` may come before `git init`.
            return is_in_project and any(_lists(folder, path) for folder in path.parents if self.is_in_project(folder))
        # A repository inside the project may itself be ignored.
        return by_git or bool(root and is_in_project and root != self.project and self._is_ignored(root))

    def _git_ignores(self, path: Path) -> bool | None:
        """Returns None if git can't tell. Git ignores no file that it tracks."""
        done = self._git(path.parent, "check-ignore", "--quiet", "--", f"./{path.name}")
        return {0: True, 1: False}.get(done.returncode) if done else None

    def _git(self, folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes] | None:
        with suppress(OSError, subprocess.TimeoutExpired):
            return run_git(["-c", "safe.directory=*", *arguments], folder, self._environment)
        return None


def _lists(folder: Path, path: Path) -> bool:
    """Tells whether the folder has a .gitignore that matches the path."""
    # Imported here, since a run in a repository never needs it.
    from pathspec import GitIgnoreSpec

    with suppress(OSError, ValueError):
        lines = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines()
        return GitIgnoreSpec.from_lines(lines).match_file(f"{path.relative_to(folder)}{'/' * path.is_dir()}")
    return False
