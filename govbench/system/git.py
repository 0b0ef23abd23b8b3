"""Every call that govbench makes to git."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from govbench.errors import GovbenchError

INSTALLED_PACKAGES = ("node_modules", ".venv", "venv")
_TIMEOUT_SECONDS = 120
# Git sets these for its hooks, such as pre-commit. They would lead a second repository to write in the first.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
_PLAIN_CHECKOUT = f"""
[core]
bare = false
hooksPath = {os.devnull}
fsmonitor = false
sparseCheckout = false
symlinks = true
[checkout]
workers = 0
[maintenance]
auto = false
"""


class GitError(GovbenchError):
    """Says that git itself failed or can't be run, which is no fault of the change."""


def repository_root(folder: Path) -> Path | None:
    """Returns the root of the git repository that holds `folder`, or None if there is none."""
    for candidate in (folder, *folder.parents):
        # `.git` is a file in a worktree or a submodule.
        if os.path.isfile(candidate / ".git") or os.path.lexists(candidate / ".git/HEAD"):
            return candidate
    return None


def checked_out_commit(folder: Path, environment: Mapping[str, str]) -> str | None:
    """Returns the commit that is checked out in `folder`, or None if git can't tell."""
    return _answer(["rev-parse", "--quiet", "--verify", "HEAD"], folder, environment) or None


def is_tracked(file: Path) -> bool:
    """Tells whether git tracks the file."""
    search_path = {"PATH": os.pathsep.join(os.get_exec_path())}
    return bool(_answer(["--literal-pathspecs", "ls-files", "--", file.name], file.parent, search_path))


def last_commit_of(file: Path, environment: Mapping[str, str]) -> str | None:
    """Returns the newest commit that changed the file, or None if git can't tell."""
    arguments = ["--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", file.name]
    return _answer(arguments, file.parent, environment) or None


def committed_content(file: Path, commit: str, environment: Mapping[str, str]) -> bytes | None:
    """Returns what the file holds in a commit, or None if git can't tell."""
    root = repository_root(file.absolute().parent)
    if root is None:
        return None
    name = f"{commit}:{os.path.relpath(file, root)}"
    try:
        done = run_git(["-c", "safe.directory=*", "cat-file", "blob", name], root, environment)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout


def as_if_committed(root: Path, scratch: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """Returns variables under which git finds the work tree clean, and on no branch. Only `scratch` is written."""
    usual = {name: text for name, text in environment.items() if name not in _LOCATING_VARIABLES}
    shared = root / _answer(["rev-parse", "--git-common-dir"], root, usual)
    commit = checked_out_commit(root, usual)
    variables = {"GIT_DIR": str(scratch), "GIT_WORK_TREE": str(root), "GIT_INDEX_FILE": str(scratch / "index")}
    for name in ("objects/info", "refs", "info"):
        (scratch / name).mkdir(parents=True)
    (scratch / "HEAD").write_text(commit or "ref: refs/heads/unborn")
    (scratch / "objects/info/alternates").write_bytes(os.fsencode(shared / "objects"))
    (scratch / "packed-refs").write_bytes(os.fsencode(_answer(["show-ref"], root, usual) + "\n").lstrip())
    for name in ("config", "shallow"):
        if (shared / name).exists():
            shutil.copy(shared / name, scratch)

    view = Repository(root, usual | variables, trusted=True)
    if commit:
        view._output("read-tree", "--no-recurse-submodules", commit)
        view._output("update-index", "--assume-unchanged", "-z", "--stdin", stdin=view._output("ls-files", "-z"))
    untracked = view.listed("--others", "--exclude-standard", "--directory")
    lines = ("/" + re.sub(r"([\\*?\[ ])", r"\\\1", name).replace("\n", "?") for name in untracked)
    (scratch / "info/exclude").write_bytes(os.fsencode("\n".join(lines)))
    return variables


def uncommitted_files(root: Path, environment: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """Returns the tracked files that differ from the checked-out commit, and those that git neither has nor ignores."""
    changed = _answer(["--no-optional-locks", "diff", "--name-only", "--no-renames", "-z", "HEAD"], root, environment)
    untracked = _answer(["ls-files", "--others", "--exclude-standard", "-z"], root, environment)
    return _split_paths(os.fsencode(changed)), _split_paths(os.fsencode(untracked))


def _answer(arguments: Sequence[str], folder: Path, environment: Mapping[str, str]) -> str:
    try:
        return os.fsdecode(run_git(["-c", "safe.directory=*", *arguments], folder, environment).stdout).strip()
    except (OSError, subprocess.TimeoutExpired):
        return ""


class Repository:
    """Reads commits and their files from a local clone."""

    def __init__(self, root: Path, environment: Mapping[str, str], trusted: bool = False) -> None:
        """`trusted` lifts git's check on the folder's owner, which the action's container would fail as root."""
        self.root = root
        self._environment = environment
        self._options = ["-c", f"safe.directory={root}"] if trusted else []

    def resolve(self, ref: str) -> str | None:
        """Returns the commit that `ref` names, or None if this clone lacks it."""
        done = self._git("rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        if done.returncode not in (0, 1):
            raise _unreadable(done)
        return done.stdout.decode().strip() or None

    def parents_of_head(self) -> list[str]:
        """Returns HEAD's parents. The commit's own text names them even when a shallow clone lacks them."""
        if self.resolve("HEAD") is None:
            return []
        header = self._output("cat-file", "commit", "HEAD").partition(b"\n\n")[0].decode(errors="replace")
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def is_behind(self, sha: str) -> bool:
        """Returns whether the commit `sha` has changes that neither HEAD nor a merge in progress has."""
        return self.merge_base(sha) != sha

    def merge_base(self, sha: str) -> str | None:
        """Returns the newest commit that `sha` shares with HEAD and any merge in progress, or None if there is none."""
        merging = self.resolve("MERGE_HEAD")
        return self._git("merge-base", sha, "HEAD", *filter(None, [merging])).stdout.decode().strip() or None

    def name_for(self, ref: str) -> str:
        """Returns the short name of a branch, or of the branch that a symbolic ref leads to."""
        return os.fsdecode(self._git("rev-parse", "--abbrev-ref", ref).stdout).strip()

    def read(self, sha: str, path: str) -> bytes | None:
        """Reads a file of the commit, through any filter that works, such as LFS. None if it has no such path."""
        request = os.fsencode(f"{sha}:{path}\n")
        header, _, content = self._output("cat-file", "--batch", "--follow-symlinks", stdin=request).partition(b"\n")
        # For a file, the header is "<object> blob <size>".
        if header.split()[1:2] == [b"blob"]:
            has_filter = not self._output("check-attr", "filter", "--", path).endswith(b": unspecified\n")
            filtered = self._git("cat-file", "--filters", f"{sha}:{path}") if has_filter else None
            return filtered.stdout if filtered and not filtered.returncode else content.removesuffix(b"\n")
        # A partial or damaged clone says "missing" too, of a file that the commit does have.
        listing = ("--literal-pathspecs", "ls-tree", "--full-tree", sha, "--", path)
        if header.endswith(b" missing") and not self._output(*listing):
            return None
        raise GovbenchError(f"The base can't be read: {path} is not a readable file in commit {sha[:7]}.")

    def paths_in(self, sha: str) -> list[str]:
        """Returns the path of every file of the commit."""
        return _split_paths(self._output("ls-tree", "-r", "-z", "--name-only", "--full-tree", sha))

    def listed(self, *options: str) -> list[str]:
        """Returns the lines of `git ls-files` with these options."""
        return _split_paths(self._output("ls-files", "-z", *options))

    def changed_since(self, sha: str, work_tree: Path) -> list[str]:
        """Returns the files that a working tree has changed, deleted or added since the commit, committed or not."""
        options = ("--no-optional-locks", "-c", "diff.autoRefreshIndex=true", f"--work-tree={work_tree}")
        tracked = self._output(*options, "diff", "-z", "--name-only", "--no-renames", "--no-relative", sha, "--")
        never = [f"--exclude={name}" for name in (*INSTALLED_PACKAGES, "__pycache__")]
        untracked = self._output(*options, "ls-files", "-z", "--others", "--exclude-standard", *never)
        return sorted({name.rstrip("/") for name in _split_paths(tracked + untracked)})

    def commit_everything(self, since: str) -> dict[str, str]:
        """Commits a temporary copy as it is, and returns the old name of each file that has moved, by its new one."""
        self._git("add", "--all", "--ignore-errors")
        author = ("-c", "user.name=govbench", "-c", "user.email=govbench@example.invalid")
        tree = self._output("write-tree").decode().strip()
        commit = (
            self._output(*author, "commit-tree", "--no-gpg-sign", "-p", since, "-m", "Change", tree).decode().strip()
        )
        self._output("update-ref", "HEAD", commit)
        moves = _split_paths(
            self._output("diff-tree", "-r", "-z", "-M30%", "--diff-filter=R", "--name-status", since, commit)
        )
        return dict(zip(moves[2::3], moves[1::3], strict=True))

    def check_out(self, sha: str, lender: "Repository | None", remote: str | None) -> list[str]:
        """Makes this empty folder a repository at the commit, and returns the files whose filter was not run.

        It borrows the lender's objects, settings and branch name. A commit that the lender lacks comes from `remote`.
        """
        self._environment = {name: text for name, text in self._environment.items() if name not in _LOCATING_VARIABLES}
        self._options.append("--no-literal-pathspecs")
        self._output("init", "--template=", f"--object-format={'sha256' if len(sha) == 64 else 'sha1'}")
        own = self.root / ".git"
        if lender:
            shared = lender.root / os.fsdecode(lender._output("rev-parse", "--git-common-dir")).removesuffix("\n")
            (own / "objects/info/alternates").write_bytes(os.fsencode(shared / "objects"))
            if (shared / "shallow").exists():
                shutil.copy(shared / "shallow", own)
            self._output("config", "include.path", str(shared / "config"))
        with open(own / "config", "a") as config:
            config.write(_PLAIN_CHECKOUT)
        if remote and not (lender and lender.resolve(sha)):
            self._output("fetch", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", remote, sha)

        self._output("read-tree", "--no-recurse-submodules", sha)
        filtered = self.listed("--", ":(exclude,attr:!filter)", ":(exclude,attr:-filter)")
        (own / "info").mkdir(exist_ok=True)
        (own / "info/attributes").write_text("* -filter\n")
        self._output("read-tree", "--no-recurse-submodules", "--reset", "-u", sha)
        # A hook may ask for the branch, and must get the same answer as in the checkout.
        branch = lender and os.fsdecode(lender._git("symbolic-ref", "--quiet", "HEAD").stdout).strip()
        if branch:
            self._output("symbolic-ref", "HEAD", branch)
        self._output("update-ref", "--no-deref", branch or "HEAD", sha)
        return filtered

    def _git(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        try:
            return run_git([*self._options, *arguments], self.root, self._environment, stdin)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"The base can't be read, because git can't be run: {error}.") from None

    def _output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = self._git(*arguments, stdin=stdin)
        if done.returncode:
            raise _unreadable(done)
        return done.stdout


def run_git(
    arguments: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    """Runs git in a folder, with a time limit and without prompts."""
    return subprocess.run(
        ["git", *arguments],
        cwd=folder,
        env={**environment, "GIT_TERMINAL_PROMPT": "0"},
        input=stdin,
        capture_output=True,
        timeout=_TIMEOUT_SECONDS,
    )


def _unreadable(done: subprocess.CompletedProcess[bytes]) -> GitError:
    complaint = " ".join(done.stderr.decode(errors="replace").split())
    return GitError(f"The base can't be read: {complaint}")


def _split_paths(output: bytes) -> list[str]:
    return [os.fsdecode(path) for path in output.split(b"\0") if path]
