"""A commit extracted to a folder, and the base that is used when none is named."""

import hashlib
import os
from base64 import b64encode
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.github.context import read_job
from govbench.github.session import Session
from govbench.github.target import event_target
from govbench.settings.merge import read_settings
from govbench.settings.values import Flags
from govbench.store.commit import default_base, find_commit
from govbench.store.revision import NotExtracted, extracted
from support.git import commit, git, pull_request, start_repository
from support.github import TOKEN, step_variables
from support.loopback import serve
from support.project import Project


def main_extracted(**variables):
    return extracted(find_commit("main", os.environ), os.environ | variables)


def base_settings(revision, **flags):
    return revision.settings(Flags(**flags), read_settings(Flags(**flags)))


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_folder_has_the_commits_files_modes_and_links_and_is_removed_afterwards(empty):
    empty.write("hook.sh", "old $Format:%H$").chmod(0o755)
    empty.write(".gitattributes", "hook.sh export-ignore export-subst\n")
    (empty.path / "link").symlink_to("hook.sh")
    start_repository(empty)
    empty.write("hook.sh", "new")
    empty.write("added.txt", "new")
    commit(empty)
    with main_extracted() as base:
        assert sorted(os.listdir(base.root)) == [".git", ".gitattributes", "hook.sh", "link"]
        assert base.path_of(Path("hook.sh")).read_text() == "old $Format:%H$"
        assert os.access(base.root / "hook.sh", os.X_OK)
        assert os.readlink(base.root / "link") == "hook.sh"
        assert git(Project(base.root), "status", "--short", "--branch") == "## topic"
        assert (base.not_extracted, base_settings(base)) == ([], None)
    assert not base.root.exists()


def test_nothing_is_written_in_the_checkout_and_no_hook_or_filter_runs(project):
    project.write(".gitattributes", "govbench.yml filter=secret\n")
    start_repository(project)
    for hook in ("post-checkout", "post-index-change", "reference-transaction", "monitor"):
        project.write(f"hooks/{hook}", f"#!/bin/sh\ntouch {project.path}/ran-{hook}\n").chmod(0o755)
    git(project, "config", "core.hooksPath", project.path / "hooks")
    git(project, "config", "filter.secret.smudge", f"touch {project.path}/ran-filter")
    before = everything_in(project.path)
    as_in_a_hook = {"GIT_DIR": str(project.path / ".git"), "GIT_INDEX_FILE": str(project.path / ".git/index")}
    with main_extracted(**as_in_a_hook, GIT_LITERAL_PATHSPECS="1") as base:
        assert base_settings(base).layers
        assert base.not_extracted == [NotExtracted("govbench.yml", "filter")]
    assert everything_in(project.path) == before


def test_submodules_and_lfs_files_that_are_not_at_hand_are_named(empty):
    for name in ("kept.bin", "changed.bin"):
        digest = hashlib.sha256(name.encode()).hexdigest()
        empty.write(name, f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(name)}\n")
    empty.write(".gitattributes", "*.bin filter=lfs\n")
    git(empty, "init", "-b", "main")
    git(empty, "add", "-A")
    git(empty, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/rules")
    git(empty, "commit", "-m", "change")
    empty.write("kept.bin", "kept.bin")
    with main_extracted() as base:
        assert base.not_extracted == [NotExtracted("vendor/rules", "submodule"), NotExtracted("changed.bin", "lfs")]
        assert (base.root / "kept.bin").read_text() == "kept.bin"


def test_the_settings_are_the_bases_own_with_the_checkouts_installed_packages(project):
    project.settings("interpreter: env/bin/python\ntimeout: 3")
    project.write(".gitignore", "node_modules\n")
    start_repository(project)
    project.settings("timeout: 9")
    library = project.write("node_modules/library/index.js", "installed")
    with main_extracted() as base:
        settings = base_settings(base)
        assert (settings.folder, settings.timeout_seconds) == (base.root, 3)
        assert settings.baseline == base.root / "govbench.baseline.jsonl"
        assert len(settings.whole_corpus().cases) == 25
        assert settings.interpreter == str(project.path / "env/bin/python")
        assert base.path_of(library).read_text() == "installed"
        assert base_settings(base, timeout="5").timeout_seconds == 5
    assert library.exists()


def test_a_gate_that_moved_is_loaded_from_its_old_place(empty, monkeypatch):
    Project(empty.path / "old").settings()
    start_repository(empty)
    git(empty, "mv", "old", "new")
    monkeypatch.chdir("new")
    with main_extracted() as base:
        assert base_settings(base).folder == base.root / "old"


def test_broken_settings_are_an_error_that_names_the_base(project):
    project.settings("timeout: soon")
    start_repository(project)
    project.settings()
    with main_extracted() as base, pytest.raises(GovbenchError, match=r"In the base, main: \w{7}:govbench.yml:3"):
        base_settings(base)


@pytest.mark.parametrize("kind", ["worktree", "sparse", "partial"])
def test_every_kind_of_checkout_gives_the_whole_commit(empty, monkeypatch, kind):
    empty.write("deep/rules.txt", "old")
    start_repository(empty)
    empty.write("deep/rules.txt", "new")
    commit(empty)
    git(empty, "config", "uploadpack.allowFilter", "true")
    other = Project(empty.path.parent / "other")
    if kind == "worktree":
        git(empty, "worktree", "add", other.path)
    else:
        git(empty, "clone", "--sparse" if kind == "sparse" else "--filter=blob:none", empty.path.as_uri(), other.path)
        git(other, "branch", "main", "origin/main")
    monkeypatch.chdir(other.path)
    before = everything_in(other.path)
    with main_extracted() as base:
        assert (base.root / "deep/rules.txt").read_text() == "old"
    assert everything_in(other.path) == before


def test_a_shallow_checkout_fetches_the_base_into_the_folder(empty, github, monkeypatch):
    empty.write("rules.txt", "old")
    start_repository(empty)
    empty.write("rules.txt", "new")
    checkout, payload = pull_request(empty, github)
    monkeypatch.chdir(checkout.path)
    variables = step_variables(github, empty.path.parent / "runner", {}, payload=payload)
    job = read_job(variables)
    target = event_target(job, Session(job, TOKEN, variables), os.environ | variables)
    before = everything_in(checkout.path)
    with extracted(target, os.environ) as base:
        assert (base.root / "rules.txt").read_text() == "old"
        assert "Authorization" not in (base.root / ".git/config").read_text()
    assert everything_in(checkout.path) == before
    with extracted(replace(target, repository=None, remote=empty.path.as_uri()), os.environ) as base:
        assert (base.root / "rules.txt").read_text() == "old"
    with pytest.raises(GovbenchError, match="can't be read"), extracted(replace(target, sha="1" * 40), os.environ):
        pass


def test_the_fetch_sends_the_jobs_token_once_in_place_of_the_checkouts(empty, github):
    logins = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(self.headers.get_all("Authorization"))
            self.send_error(404)

    with serve(Refusing) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        start_repository(empty)
        git(empty, "remote", "add", "origin", f"{url}/acme/agent")
        git(empty, "config", f"http.{url}/.extraheader", "AUTHORIZATION: basic left-behind")
        payload = {"merge_group": {"base_sha": "1" * 40, "base_ref": "refs/heads/main"}}
        variables = step_variables(github, empty.path.parent / "runner", {}, event="merge_group", payload=payload)
        job = read_job(variables)
        target = event_target(job, Session(job, TOKEN, variables), os.environ | {"GITHUB_SERVER_URL": url})
        with pytest.raises(GovbenchError, match="The base can't be read"), extracted(target, os.environ):
            pass
        server.shutdown()
    assert logins == [["Basic " + b64encode(f"x-access-token:{TOKEN}".encode()).decode()]]


def test_the_default_base_is_the_merge_base_with_the_default_branch(empty):
    assert default_base(os.environ) is None
    git(empty, "init", "-b", "work")
    assert default_base(os.environ) is None
    first = commit(empty)
    assert default_base(os.environ) is None
    git(empty, "branch", "master")
    empty.write("a", "")
    second = commit(empty)
    assert default_base(os.environ) == "master"

    git(empty, "switch", "-c", "side")
    empty.write("b", "")
    third = commit(empty)
    git(empty, "switch", "work")
    git(empty, "update-ref", "refs/remotes/origin/stable", third)
    git(empty, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable")
    assert default_base(os.environ) == second[:12] != first[:12]
    git(empty, "merge", "--no-ff", "--no-commit", "side")
    assert default_base(os.environ) == "origin/stable"
