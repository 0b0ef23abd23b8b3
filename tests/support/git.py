"""Real git repositories, and the checkout that a pull request's job gets."""

import shutil
import subprocess

import pytest

from support.project import Project, clean_environment

IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "test"), ("EMAIL", "test@example.com"))
}


def git(project, *arguments, check=True):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    environment = clean_environment(GIT_CONFIG_GLOBAL="/dev/null", **IDENTITY)
    command = ["git", *map(str, arguments)]
    done = subprocess.run(command, cwd=project.path, env=environment, capture_output=True, text=True, timeout=60)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout.strip()


def commit(project):
    git(project, "add", "-A")
    git(project, "commit", "--allow-empty", "-m", "change")
    return git(project, "rev-parse", "HEAD")


def start_repository(project, ignoring=""):
    """Commits what is there to main, and goes on to the branch `topic`.

    A guard that git is `ignoring` is the same on both sides, like an installed one, so only the records show a loss.
    """
    git(project, "init", "-b", "main")
    if ignoring:
        project.write(".gitignore", ignoring)
    commit(project)
    git(project, "switch", "-c", "topic")


def land(project):
    """Merges the topic, and starts the next one."""
    commit(project)
    git(project, "branch", "-f", "main", "HEAD")


def pull_request(project, github, depth=1):
    """A shallow clone of the topic's merge into main, and the event for it."""
    head, base = commit(project), git(project, "rev-parse", "main")
    git(project, "switch", "-C", "merged", "main")
    git(project, "merge", "--no-ff", "--no-edit", "topic")
    checkout = Project(project.path.parent / f"checkout-{head[:7]}")
    git(project, "clone", f"--depth={depth}", project.path.as_uri(), checkout.path)
    git(project, "switch", "topic")
    github.origin = project.path
    return checkout, {"pull_request": {"number": 7, "head": {"sha": head}, "base": {"sha": base, "ref": "main"}}}
