"""The project at another commit, extracted to a folder and loaded like the working tree."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.settings.values import Flags, Settings
from govbench.store.commit import Commit
from govbench.store.moved_gate import locate_gate, settings_in
from govbench.system.git import INSTALLED_PACKAGES, Repository

_LARGEST_LFS_FILE_BYTES = 50 * 2**20


class NotExtracted(Struct, frozen=True):
    """Names a path, from the root, that holds an empty folder or git's stored bytes in place of its content."""

    path: str
    cause: Literal["submodule", "lfs", "filter"]


class Revision(Struct, frozen=True, kw_only=True):
    """Holds a commit's files in a temporary folder."""

    commit: Commit
    root: Path
    repository: Repository
    not_extracted: Sequence[NotExtracted]

    def path_of(self, path: Path) -> Path:
        """Returns the place here that a file or folder has in the checkout. It need not exist."""
        return self.root / self.commit.path_from_root(path)

    def settings(self, flags: Flags, ours: Settings) -> Settings | None:
        """Returns the commit's own settings, under the flags and rooted here, or None if it has no such file.

        If the checkout's gate, which `ours` describes, has moved, they are the ones at its old place.
        """
        with self.commit.naming_errors():
            files, _ = locate_gate(self.commit, flags, ours)
            if files.settings is None:
                return None
            text = self.commit.read_text(files.settings) or ""
            settings = settings_in(self.path_of(files.settings), flags, text, self.commit.name_of(files.settings))
        interpreter = settings.interpreter
        if interpreter and os.sep in interpreter and not os.path.exists(interpreter):
            interpreter = os.path.normpath(self.commit.root / os.path.relpath(interpreter, self.root))
        return replace(settings, baseline=self.path_of(files.baseline), interpreter=interpreter)


@contextmanager
def extracted(commit: Commit, environment: Mapping[str, str]) -> Iterator[Revision]:
    """Extracts the commit for the length of the block. Nothing is written in the checkout, and no hook or filter runs.

    The folder is a git repository of its own. Packages that are installed in the checkout are linked into it.
    """
    with TemporaryDirectory(
        prefix="govbench-base-", dir=_place_for_a_copy(commit.root), ignore_cleanup_errors=True
    ) as scratch:
        root = Path(scratch).resolve() / (commit.root.name or "project")
        root.mkdir()
        copy = Repository(root, {**environment, **commit.credentials})
        filtered = copy.check_out(commit.sha, commit.repository, commit.remote)
        submodules = [line.partition("\t")[2] for line in copy.listed("--stage") if line.startswith("160000 ")]
        missing = [NotExtracted(path, "submodule") for path in submodules]
        missing += filter(None, (_unfiltered(commit, root, path) for path in filtered))
        for name in commit.repository.listed("--others", "--directory") if commit.repository else ():
            if Path(name).name in INSTALLED_PACKAGES:
                with suppress(FileExistsError, FileNotFoundError, NotADirectoryError):
                    (root / name).symlink_to(commit.root / name)
        yield Revision(
            commit=replace(commit, sources=[copy], _read={}), root=root, repository=copy, not_extracted=missing
        )


def _place_for_a_copy(root: Path) -> Path | None:
    """Beside the checkout if possible, because guards make exceptions for whatever is in the temporary folder."""
    is_temporary = root.is_relative_to(Path(gettempdir()).resolve())
    return None if is_temporary or root == root.parent or not os.access(root.parent, os.W_OK) else root.parent


def _unfiltered(commit: Commit, root: Path, path: str) -> NotExtracted | None:
    """Puts in the file that an LFS pointer stands for, if that is at hand, and otherwise says what is missing."""
    if (root / path).is_symlink() or not (root / path).is_file():
        return None
    stored = (root / path).read_bytes()
    if not stored.startswith(b"version https://git-lfs"):
        return NotExtracted(path, "filter")
    with suppress(GovbenchError, ValueError):
        if int(stored.rpartition(b"size ")[2]) <= _LARGEST_LFS_FILE_BYTES:
            (root / path).write_bytes(commit.behind_any_lfs_pointer(stored, commit.root / path) or b"")
            return None
    return NotExtracted(path, "lfs")
