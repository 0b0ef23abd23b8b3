"""The client, the comment and the status, against a stand-in for GitHub on loopback."""

import json

import pytest

from govbench.github.client import ApiError, Client
from govbench.github.context import PullRequest, read_job
from govbench.github.posts import StickyComment, post_status
from govbench.report.build import error_report
from support.github import THREAD, TOKEN


@pytest.fixture
def client(github):
    return Client(github.url, TOKEN, {})


def post(client, cause, key="gate", run=1, **options):
    url = f"https://github.example/acme/agent/actions/runs/{run}"
    comment = StickyComment(client=client, repository="acme/agent", pull=PullRequest(7), key=key, run_url=url)
    comment.post(error_report(cause), **options)


def causes(github):
    return [word for comment in github.comments for word in ("First", "Second") if word in comment["body"]]


def test_every_page_is_read(client, github):
    for number in range(201):
        github.add_comment(str(number), "ann")
    assert [len(page) for page in client.pages(THREAD, list)] == [100, 100, 1]


def test_only_a_404_means_that_something_is_absent(client, github):
    assert (client.find("/absent", dict), client.raw("/absent")) == (None, None)
    github.refusals["GET"] = [403]
    with pytest.raises(ApiError, match="GitHub answered 403"):
        client.find("/absent", dict)
    with pytest.raises(ApiError, match="could not be understood"):
        client.find(THREAD, dict)


@pytest.mark.parametrize(
    ("second", "shown"),
    [
        ({}, ["Second"]),
        ({"run": 10}, ["Second"]),
        ({"run": 1}, ["First"]),
        ({"key": "other"}, ["First", "Second"]),
        ({"create": False}, ["Second"]),
        ({"key": "other", "create": False}, ["First"]),
    ],
)
def test_each_gate_has_one_comment_with_its_newest_run(client, github, second, shown):
    post(client, "First", run=9)
    post(client, "Second", **{"run": 9} | second)
    assert causes(github) == shown


def test_a_comment_that_a_server_error_hid_is_not_made_twice(client, github):
    github.refusals["POST"] = ["502 after doing it"]
    post(client, "First")
    assert causes(github) == ["First"]


@pytest.mark.parametrize(
    ("event", "commit"),
    [
        ({"pull_request": {"number": 7, "head": {"sha": "head"}}}, "head"),
        ({"merge_group": {"base_sha": "base", "head_sha": "queued"}}, "queued"),
        ({}, "pushed"),
    ],
)
def test_the_status_marks_the_commit_that_people_look_at(client, github, empty, event, commit):
    empty.write("event.json", json.dumps(event))
    job = read_job({"GITHUB_REPOSITORY": "acme/agent", "GITHUB_SHA": "pushed", "GITHUB_EVENT_PATH": "event.json"})
    post_status(client, job, "k" * 300, error_report("No corpus."))
    ((marked, body),) = github.statuses
    assert (marked, body["state"], len(body["context"])) == (commit, "error", 255)
