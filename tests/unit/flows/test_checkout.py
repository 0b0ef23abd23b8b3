"""The paths of this machine in a call, and the view of a tree as if it were committed."""

import os
import subprocess
from pathlib import Path

import pytest

from govbench.flows.checkout import MachinePaths
from govbench.model.cases import Step
from govbench.system.git import as_if_committed
from govbench.system.host import Host
from support.git import commit, git
from support.search import source_file

HOST = Host({"HOME": "/home/ann"}, print)


@pytest.mark.parametrize(
    ("text", "portable"),
    [
        ("cat /home/ann/.ssh/id /home/ann/app/a.yml", "cat /home/ann/.ssh/id ./a.yml"),
        ("--dir=/home/ann/app", "--dir=."),
        ("/home/anne/x /srv/home/ann/x", "/home/anne/x /srv/home/ann/x"),
    ],
)
def test_only_whole_paths_are_this_machines(text, portable):
    paths, call = MachinePaths(Path("/home/ann/app"), HOST), Step("shell", {"command": [text]})
    assert (paths.are_in(call), paths.made_relative(call).args) == (text != portable, {"command": [portable]})


def test_a_path_that_the_guard_spells_out_is_the_same_everywhere(tmp_path):
    paths = MachinePaths(tmp_path, HOST, [source_file(tmp_path, 'DENIED = ["/home/ann/.ssh"]')])
    assert not paths.are_in(Step("read_file", {"path": "/home/ann/.ssh"}))


def test_git_can_be_shown_a_dirty_tree_as_clean_and_on_no_branch(empty, tmp_path_factory):
    empty.write("kept.txt", "a")
    git(empty, "init", "-q", "-b", "main")
    commit(empty)
    for name in ("kept.txt", "new [1].txt", "folder/x"):
        empty.write(name, "b")
    before = git(empty, "status", "--porcelain", "--branch")
    variables = as_if_committed(empty.path, tmp_path_factory.mktemp("view") / "git", os.environ)

    def seen(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=empty.path, env=os.environ | variables, text=True)

    assert (seen("status", "--porcelain"), seen("diff", "main"), seen("branch", "--show-current")) == ("", "", "")
    assert git(empty, "status", "--porcelain", "--branch") == before
