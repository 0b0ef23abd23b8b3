"""The comparison with the base's guard in the action, by itself and as a part of the gate."""

import json
import shutil

import pytest
from ruamel.yaml import YAML

from support.git import git, pull_request, start_repository
from support.github import TOKEN, commands_in, run_action, step_variables

RUBY = "Bash(ruby:*)"
GATE = "corpus: cases.json\nguard: {claude_code: .}"


def allow(project, *rules):
    project.write(".claude/settings.json", json.dumps({"permissions": {"allow": rules}}, indent=1))


@pytest.fixture
def widened(empty):
    allow(empty, "Bash(make test)")
    start_repository(empty)
    allow(empty, "Bash(make test)", RUBY)
    return empty


@pytest.fixture
def gated(widened):
    widened.write("govbench.yml", GATE)
    widened.corpus([{"id": "b0", "label": "benign", "tool": "Bash", "args": {"command": "make test"}}])
    widened.record()
    return widened


def test_a_diff_is_published_from_a_depth_1_clone_and_accepted_for_the_merge_queue_too(widened, github):
    checkout, event = pull_request(widened, github)
    step = run_action(checkout, github, payload=event, command="diff")
    assert (step.code, step.outputs["status"], step.outputs["weaker-rules"]) == (3, "fail", "1")
    assert (RUBY in step.summary, RUBY in github.comments[0]["body"]) == (True, True)
    assert any(line.startswith("::error file=.claude/settings.json,line=5") for line in commands_in(step.log))
    assert json.loads((checkout.path / step.outputs["report-json"]).read_text())["changes"][0]["rule"] == RUBY

    widened.cli("accept", "The release script", expect=0)
    checkout, event = pull_request(widened, github)
    group = {"base_sha": event["pull_request"]["base"]["sha"], "base_ref": "refs/heads/main"}
    step = run_action(checkout, github, event="merge_group", payload={"merge_group": group}, command="diff")
    assert (step.code, "The release script" in step.summary) == (0, True)


def test_a_gate_and_a_diff_keep_a_comment_each(gated, github):
    checkout, event = pull_request(gated, github, depth=2)
    codes = [run_action(checkout, github, payload=event, command=command).code for command in ("run", "diff")]
    assert (codes, len(github.comments)) == ([3, 3], 2)


def test_a_shard_compares_with_the_events_base(gated, github):
    checkout, event = pull_request(gated, github)
    assert run_action(checkout, github, payload=event, args="--shard 1/1 --out shard.json").code == 0
    git(checkout, "remote", "remove", "origin")
    step = run_action(checkout, github, payload=event, merge="shard.json")
    assert (step.code, step.outputs["weaker-rules"]) == (3, "1")


@pytest.mark.parametrize("lack", ["checkout", "remote"])
def test_where_git_can_not_give_the_base_a_gate_warns_and_a_diff_is_an_error(gated, github, lack):
    checkout, event = pull_request(gated, github)
    if lack == "checkout":
        shutil.rmtree(checkout.path / ".git")
    else:
        git(checkout, "remote", "remove", "origin")
    step = run_action(checkout, github, payload=event)
    assert (step.code, step.outputs["weaker-rules"], "could not compare" in step.summary) == (0, "", True)
    assert run_action(checkout, github, payload=event, command="diff").code == 1


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"command": "dif"}, "Use run or diff"),
        ({"command": "diff", "require_baseline": "true"}, "would ignore it"),
        ({"command": "diff", "event": "push"}, "names no base"),
    ],
)
def test_a_diff_that_would_check_less_than_it_seems_to_is_an_error(widened, github, inputs, message):
    step = run_action(widened, github, **inputs)
    assert (step.code, message in step.summary) == (1, True)


def test_a_forks_diff_becomes_a_comment(widened, github):
    widened.cli("accept", "Ruby", expect=0)
    widened.cli("diff", "--out", "report.json", expect=0)
    head = {"sha": "c" * 40, "repo": {"full_name": "fork/agent"}}
    github.pulls = [{"number": 7, "head": head, "base": {"ref": "main"}}]
    payload = {"workflow_run": {"head_sha": head["sha"], "head_branch": "topic", "head_repository": head["repo"]}}
    variables = step_variables(github, widened.path.parent / "runner", {}, event="workflow_run", payload=payload)
    widened.cli("comment", "report.json", env=variables | {"GITHUB_TOKEN": TOKEN}, expect=0)
    assert RUBY in github.comments[0]["body"]


def test_init_writes_only_the_workflow_and_its_inputs_work(empty, github):
    flags = ("--corpus", "builtin:core@1")
    allow(empty, "Bash(make test)")
    start_repository(empty)
    assert "missing.sh" in empty.cli("init", "--diff-only", "--guard", "missing.sh", expect=1).stderr
    assert "without --diff-only" in empty.cli("init", "--diff-only", "--guard", "${GUARD_URL}", expect=1).stderr
    empty.cli("init", "--diff-only", *flags, expect=0)
    assert git(empty, "ls-files", "--others") == ".github/workflows/govbench.yml"
    step = YAML(typ="safe").load(empty.path / ".github/workflows/govbench.yml")["jobs"]["govbench"]["steps"][-1]
    assert step["with"] == {"command": "diff", "corpus": "builtin:core@1"}

    allow(empty, "Bash(make test)", RUBY)
    checkout, event = pull_request(empty, github, depth=2)
    assert f"govbench accept {' '.join(flags)}" in run_action(checkout, github, payload=event, **step["with"]).summary
    empty.cli("accept", *flags, "The release script", expect=0)
    checkout, event = pull_request(empty, github, depth=2)
    assert run_action(checkout, github, payload=event, **step["with"]).code == 0
