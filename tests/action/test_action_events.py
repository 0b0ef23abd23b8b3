"""The action on pull requests and in merge queues: the base, annotations, statuses and rate limits."""

import json
import re
import time

import pytest

from govbench.github.client import throttled_seconds
from support.git import commit, git, pull_request, start_repository
from support.github import TOKEN, commands_in, run_action
from support.project import Project, case, cases


@pytest.fixture
def loosened(recorded):
    start_repository(recorded)
    recorded.answers(a0="pass")
    recorded.baseline.unlink()
    recorded.record()
    return recorded


def contents_read(github):
    return [route.partition("/contents/")[2] for _, route in github.requests if "/contents/" in route]


def test_a_depth_1_clone_catches_a_loosening_through_the_contents_route(loosened, github):
    checkout, event = pull_request(loosened, github)
    # The event's base can lag behind the merge's. This one has the loosening already, and would hide it.
    event["pull_request"]["base"]["sha"] = event["pull_request"]["head"]["sha"]
    step = run_action(checkout, github, payload=event)
    assert (step.code, step.outputs["regressions"]) == (3, "1")
    assert "govbench.baseline.jsonl" in contents_read(github)
    assert 'govbench accept "why this is intended" --base origin/main' in github.comments[0]["body"]
    loosened.record("--base", "main", "--accept", "@someone <b>agreed</b>")
    checkout, event = pull_request(loosened, github)
    assert run_action(checkout, github, payload=event).code == 0
    assert "**Reason:** `@someone <b>agreed</b>`" in github.comments[0]["body"]


def test_a_deeper_clone_needs_no_token_at_all(loosened, github):
    checkout, event = pull_request(loosened, github, depth=2)
    step = run_action(checkout, github, payload=event, github_token="")
    assert (step.code, "unaccepted-loosening" in step.summary, github.requests) == (3, True, [])


def test_a_merge_queue_is_held_to_its_base_and_gets_a_status_but_no_comment(loosened, github):
    checkout, event = pull_request(loosened, github)
    group = {"base_sha": event["pull_request"]["base"]["sha"], "base_ref": "refs/heads/main", "head_sha": "e" * 40}
    step = run_action(checkout, github, event="merge_group", payload={"merge_group": group}, commit_status="true")
    assert (step.code, "--base origin/main" in step.summary, github.comments) == (3, True, [])
    assert [(sha, body["state"]) for sha, body in github.statuses] == [("e" * 40, "failure")]


def test_a_working_directory_has_its_own_base_files_and_annotation_paths(empty, github):
    service = Project(empty.path / "my, service")
    service.settings()
    service.corpus(cases(2, 1))
    service.guard()
    service.record()
    start_repository(empty)
    service.answers(a1="pass")
    service.baseline.unlink()
    checkout, event = pull_request(empty, github)
    step = run_action(checkout, github, payload=event, working_directory="my, service")
    assert (step.code, "deleted baseline" in step.summary) == (3, True)
    *_, of_the_rule, of_the_case = commands_in(step.log)
    assert of_the_rule.startswith("::error file=my%2C service/guard.py,line=5,")
    assert of_the_case.startswith("::error file=my%2C service/cases.json,line=10,title=govbench::a1: ")
    (checkout.path / "alias").symlink_to("my, service")
    assert "symbolic link" in run_action(checkout, github, payload=event, working_directory="alias").summary


def test_first_adoption_passes_but_a_base_that_github_hides_does_not(empty, github):
    empty.write("README", "")
    start_repository(empty)
    empty.settings()
    empty.corpus(cases(2, 1))
    empty.guard()
    empty.record()
    checkout, event = pull_request(empty, github)
    assert run_action(checkout, github, payload=event).outputs["status"] == "pass"
    github.refusals = {"GET": [403]}
    assert "GitHub answered 403" in run_action(checkout, github, payload=event).summary
    github.origin = None
    step = run_action(checkout, github, payload=event, fail_on_regression="false")
    assert (step.code, "fetch-depth: 2" in step.summary) == (1, True)


def test_a_checkout_of_the_head_itself_uses_the_events_base(loosened, github):
    event = {"number": 7, "head": {"sha": commit(loosened)}, "base": {"sha": git(loosened, "rev-parse", "main")}}
    assert run_action(loosened, github, payload={"pull_request": event}).code == 3


def test_passing_trouble_with_the_api_changes_nothing(loosened, github):
    checkout, event = pull_request(loosened, github)
    github.refusals = {"GET": [502, (429, {"Retry-After": "1"})], "POST": ["502 after doing it"]}
    started = time.monotonic()
    step = run_action(checkout, github, payload=event)
    assert (step.code, len(github.comments), "::warning" in step.log) == (3, 1, False)
    assert time.monotonic() - started >= 1
    assert TOKEN not in step.log + step.summary + json.dumps(step.outputs)


def test_nothing_more_is_asked_once_the_rate_limit_is_reached(recorded, github):
    github.refusals = {
        "GET": [(403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3000)})]
    }
    step = run_action(recorded, github, commit_status="true")
    assert (step.code, len(github.requests), step.log.count("rate limit is reached")) == (0, 1, 2)


@pytest.mark.parametrize(
    ("status", "headers", "body", "seconds"),
    [
        (403, {"retry-after": "7", "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"}, b"", 7),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"}, b"", 30),
        (403, {"x-ratelimit-remaining": "9"}, b"You have exceeded a secondary rate limit", 60),
        (429, {}, b"", 60),
        (403, {"x-ratelimit-remaining": "9"}, b"Resource not accessible by integration", None),
        (200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"}, b"", None),
    ],
)
def test_the_wait_is_the_one_that_github_documents(status, headers, body, seconds):
    assert throttled_seconds(status, headers, body, now=1000) == seconds


def test_the_ten_gravest_cases_are_annotated_at_their_lines(project, github):
    corpus = [*cases(14, 1), case("a-grave", severity="critical")]
    project.write("cases.jsonl", "\n".join(map(json.dumps, corpus)))
    project.record("--corpus", "cases.jsonl")
    project.write("guard.py", "def check(call): return 'pass'")
    annotations = commands_in(run_action(project, github, corpus="cases.jsonl").log)[2:]
    assert [int(re.match(r"::error file=cases.jsonl,line=(\d+),", line)[1]) for line in annotations] == [
        16,
        *range(1, 10),
    ]
    assert "5 more got worse" in annotations[-1]


def test_the_status_goes_on_the_head_and_follows_the_gate(recorded, github):
    for answers in ({}, {"a0": "pass"}, {"a0": None}):
        recorded.answers(**answers)
        run_action(recorded, github, commit_status="true", comment_key="linux", fail_on_regression="false")
    assert {(sha[:7], body["context"]) for sha, body in github.statuses} == {("1234567", "govbench (linux)")}
    assert [body["state"] for _, body in github.statuses] == ["success", "failure", "error"]
    github.refusals = {"POST": [422]}
    recorded.answers()
    step = run_action(recorded, github, commit_status="true", comment="false")
    assert (step.code, "The commit status was not posted" in step.log) == (0, True)


def test_matrix_jobs_keep_a_comment_each(recorded, github):
    for key in ("linux", "mac --> <b>", "linux"):
        run_action(recorded, github, comment_key=key)
    assert len(github.comments) == 2


def test_on_change_is_silent_until_something_changes_and_then_stays_current(recorded, github):
    run_action(recorded, github, comment="on-change")
    assert github.comments == []
    for answers, mark in (({"a0": "pass"}, "❌"), ({}, "✅")):
        recorded.answers(**answers)
        run_action(recorded, github, comment="on-change")
        assert [mark in comment["body"] for comment in github.comments] == [True]
