"""The files of the target branch's commit, from git or from GitHub."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol, TypeVar

from msgspec import Struct

from govbench.documents.text import decode_text
from govbench.errors import GovbenchError
from govbench.store.ownership import refuse_lfs_pointer
from govbench.system.git import Repository, repository_root

T = TypeVar("T")

NO_DEFAULT_BASE = "There is no default branch here to compare with. Name the commit with --base."

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})\s")
_DEFAULT_BRANCHES = ("main", "master", "trunk", "develop")


class CommitSource(Protocol):
    """Reads commits, from a clone or from GitHub. Paths are from the root, and whatever can't be known is an error."""

    def read(self, sha: str, path: str) -> bytes | None:
        """Returns a file's content, or None if the commit has no such file."""

    def paths_in(self, sha: str) -> list[str]:
        """Returns the path of every file."""


class Commit(Struct, frozen=True, kw_only=True):
    """Gives access to the target branch's copies of the checkout's files."""

    ref: str
    """What a person would call it in their own clone."""
    sha: str
    root: Path
    """The root of the checkout."""
    repository: Repository | None
    """The checkout, if it is a git repository."""
    sources: Sequence[CommitSource]
    """Tried in turn: a sparse checkout has the commit without its files, and may have no credentials to fetch them."""
    behind: bool = False
    """Whether the checkout lacks some of this commit's changes."""
    remote: str | None = None
    """Where git can fetch the commit, if the checkout lacks it."""
    credentials: Mapping[str, str] = {}
    """The variables that git needs to fetch it."""
    _read: dict[str, bytes | None] = {}
    """Kept, because each read may be a request to GitHub."""

    def changed_files(self) -> list[str] | None:
        """Returns the files in which the working tree differs from the commit, or None if the clone can't tell."""
        with suppress(GovbenchError):
            if self.repository and self.repository.resolve(self.sha):
                return self.repository.changed_since(self.sha, self.root)
        return None

    def path_from_root(self, path: Path) -> str:
        """Returns the path that a file of the checkout has in the commit."""
        # Not resolved: a link that the change adds must not choose which of the target's files is read.
        relative = os.path.relpath(os.path.abspath(path), self.root)
        if relative.split(os.sep)[0] == os.pardir:
            raise GovbenchError(f"{path}: can't be compared with the base, because it is outside the repository.")
        return relative

    def name_of(self, path: Path) -> str:
        """Returns what messages call the commit's copy of a file, such as `1a2b3c4:govbench.yml`."""
        return f"{self.sha[:7]}:{self.path_from_root(path)}"

    def read_bytes(self, path: Path) -> bytes | None:
        """Reads the commit's copy of a file of the checkout, or returns None if the commit has none."""
        name = self.path_from_root(path)
        if name not in self._read:
            self._read[name] = self.behind_any_lfs_pointer(self._ask(lambda source: source.read(self.sha, name)), path)
        return self._read[name]

    def read_text(self, path: Path) -> str | None:
        """Reads the same as text."""
        data = self.read_bytes(path)
        return None if data is None else decode_text(data, self.name_of(path))

    def paths(self) -> list[str]:
        """Returns the path of every file, from the root."""
        return self._ask(lambda source: source.paths_in(self.sha))

    def files_below(self, folder: Path) -> list[Path]:
        """Returns the commit's files in a folder of the checkout and its subfolders, sorted."""
        prefix = self.path_from_root(folder) + "/"
        return sorted(folder / name.removeprefix(prefix) for name in self.paths() if name.startswith(prefix))

    def is_committed(self, path: Path) -> bool:
        """Tells whether the commit has the file."""
        return self.read_bytes(path) is not None

    def behind_any_lfs_pointer(self, data: bytes | None, path: Path) -> bytes | None:
        """Returns the data, or the file that it points to by a hash: the checkout's own, or one in LFS's store."""
        pointer = _LFS_POINTER.match(data or b"")
        if pointer is None:
            return data
        digest = pointer[1].decode()
        for candidate in (path, self.root / ".git/lfs/objects" / digest[:2] / digest[2:4] / digest):
            if os.path.isfile(candidate) and hashlib.sha256(candidate.read_bytes()).hexdigest() == digest:
                return candidate.read_bytes()
        refuse_lfs_pointer(pointer[0].decode(errors="replace"), self.name_of(path))
        return data

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        """Makes an error in the block say that it is about this commit."""
        try:
            yield
        except GovbenchError as error:
            raise GovbenchError(f"In the base, {self.ref}: {error}") from None

    def _ask(self, question: Callable[[CommitSource], T]) -> T:
        for source in self.sources[:-1]:
            with suppress(GovbenchError):
                return question(source)
        return question(self.sources[-1])


def find_commit(ref: str, environment: Mapping[str, str], trusted: bool = False) -> Commit:
    """Returns the commit that `ref` names in the clone around the current folder."""
    root = repository_root(Path.cwd())
    if root is None:
        raise GovbenchError(f"The base {ref} can't be read: this folder is not in a git repository.")
    repository = Repository(root, environment, trusted)
    sha = repository.resolve(ref)
    if sha is None:
        raise GovbenchError(f"The base '{ref}' is not a commit in this clone. Check its name, or fetch it first.")
    behind = repository.is_behind(sha)
    return Commit(ref=ref, sha=sha, root=root, repository=repository, sources=[repository], behind=behind)


def default_base(environment: Mapping[str, str], trusted: bool = False, holding: Path = Path()) -> str | None:
    """Returns a ref for the merge base with the default branch, if there is one and the clone is `holding` a path."""
    root = repository_root(Path.cwd())
    if root is None or not Path(os.path.abspath(holding)).is_relative_to(root):
        return None
    repository = Repository(root, environment, trusted)
    remote = [f"refs/remotes/origin/{name}" for name in ("HEAD", *_DEFAULT_BRANCHES)]
    for branch in (*remote, *(f"refs/heads/{name}" for name in _DEFAULT_BRANCHES)):
        if tip := repository.resolve(branch):
            shared = repository.merge_base(tip)
            return repository.name_for(branch) if shared == tip else shared and shared[:12]
    return None
