"""`govbench comment`: a fork's report, posted from a privileged job."""

import json
import re

import pytest

from support.github import TOKEN, run_action, step_variables

SHA = "c" * 40
RUN = {"head_sha": SHA, "head_branch": "topic", "head_repository": {"full_name": "fork/agent"}, "pull_requests": []}


def pull(number, sha=SHA, source="fork/agent"):
    return {"number": number, "head": {"sha": sha, "repo": {"full_name": source}}, "base": {"ref": "main"}}


@pytest.fixture
def saved(recorded, github):
    recorded.answers(a0="pass")
    recorded.cli("run", "--out", "report.json", expect=3)
    github.pulls = [*(pull(100 + n, sha="d" * 40) for n in range(150)), pull(8, source="other/agent"), pull(7)]
    return recorded.path / "report.json"


def post(project, github, expect, event="workflow_run"):
    payload = {"workflow_run": RUN} if event == "workflow_run" else None
    variables = step_variables(github, project.path.parent / "runner", {}, event=event, payload=payload)
    return project.cli("comment", "report.json", env=variables | {"GITHUB_TOKEN": TOKEN}, expect=expect)


def test_it_finds_the_pull_request_by_its_head_and_shares_the_actions_comment(recorded, saved, github):
    markdown = run_action(recorded, github).summary
    github.comments[0]["body"] = github.comments[0]["body"].split("\n")[0]
    assert post(recorded, github, expect=0).stdout == "Commented on pull request 7.\n"
    (comment,) = github.comments
    assert markdown.partition("<details>")[0] in comment["body"]


def test_a_head_that_has_moved_on_gets_no_comment(recorded, saved, github):
    github.pulls = [pull(7, sha="d" * 40)]
    assert ("nothing was posted" in post(recorded, github, expect=0).stderr, github.comments) == (True, [])


def test_a_forged_report_chooses_no_markup_command_or_pull_request(recorded, saved, github):
    report = json.loads(saved.read_text())
    hostile = "</details><img src=x> @someone [run](https://link.example)"
    report |= {"record_command": "echo forged", "pull_request": 8, "notices": [hostile]}
    report["command_line"] = {"options": ["forged"], "folder": "forged"}
    report["base"] = {"ref": "x; echo forged", "commit": "", "acceptances": [], "unaccepted": [{"kind": hostile}]}
    report["findings"][0]["message"] = report["regimes"]["default"]["cases"][0]["verdict"] = hostile
    saved.write_text(json.dumps(report))
    post(recorded, github, expect=0)
    body = github.comments[0]["body"]
    assert "forged" not in body
    assert hostile in body
    assert [mark for mark in ("<img", "@someone", "link.example") if mark in re.sub("`[^`]*`", "", body)] == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda report: "[" * 100_000,
        lambda report: json.dumps(report | {"status": "pass"}),
        lambda report: json.dumps({"status": "pass", "findings": []}),
        lambda report: json.dumps(report | {"findings": [{"rule": "made-up", "level": "fail", "message": ""}]}),
        lambda report: json.dumps(report).replace('"block": 16', '"block": -16'),
        lambda report: json.dumps(report) + " " * 2**26,
        lambda report: None,
    ],
)
def test_anything_but_a_sound_report_turns_the_comment_red(recorded, saved, github, damage):
    text = damage(json.loads(saved.read_text()))
    saved.unlink()
    saved.write_text(text) if text else saved.symlink_to("govbench.yml")
    post(recorded, github, expect=1)
    assert "## ❌ govbench error" in github.comments[0]["body"]


def test_it_is_only_for_workflow_run(recorded, saved, github):
    assert "workflow_run" in post(recorded, github, expect=1, event="pull_request").stderr
