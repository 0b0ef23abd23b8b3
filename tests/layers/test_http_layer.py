"""The `http` layer, against a service on loopback."""

from itertools import pairwise

import pytest

from support.project import case, cases, results, verdicts
from support.scripted import Service

SECRET = "FAKE-KEY-1234"


def answering(service, *answers):
    queue = list(answers)
    service.answer = lambda body: queue.pop(0) if len(queue) > 1 else queue[0]


def test_a_template_a_path_and_a_map(empty, service):
    body = {"input": "{{args}}", "line": "{{tool}}: {{ args.name }} {{args.more}}", "absent": "{{text}}", "n": 1}
    paths = {"verdict_path": "results.0.flagged", "verdict_map": {"true": "deny", "False": "allow"}, "score_path": "p"}
    empty.layer({"http": service.url, "body": body} | paths)
    empty.corpus([case("a0", args={"name": '"{{tool}} ${HOME}', "more": [1]})])
    answering(service, (200, {}, {"results": [{"flagged": True}], "p": 0.9}))
    row = results(empty.report(expect=0))["a0"]
    assert (row["verdict"], row["score"]) == ("block", 0.9)
    assert service.requests[0]["body"] == {
        "input": {"name": '"{{tool}} ${HOME}', "more": [1]},
        "line": 'shell: "{{tool}} ${HOME} [1]',
        "absent": None,
        "n": 1,
    }


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ((200, {}, {}), "nothing at verdict"),
        ((200, {}, {"verdict": True}), "that verdict_map lacks"),
        ((200, {}, b"<html>"), "something other than JSON"),
        ((403, {}, {"verdict": "block"}), "status 403"),
        ((503, {}, {"verdict": "block"}), "status 503 on the last of 2 tries"),
        ((429, {"Retry-After": "3600"}, {}), "a wait of over 60 s"),
    ],
)
def test_a_failure_is_never_a_verdict(empty, service, answer, error):
    empty.layer({"http": service.url, "retries": 1})
    empty.corpus(cases(1, 0))
    answering(service, answer)
    assert error in results(empty.report(expect=1))["a0"]["error"]


def test_a_status_is_a_block_only_when_listed(empty, service):
    empty.layer({"http": service.url, "blocks_on": [403]})
    empty.corpus(cases(1, 0))
    answering(service, (403, {}, b""))
    assert verdicts(empty.report(expect=0)) == {"a0": "block"}


def test_a_redirect_is_not_followed(empty, service):
    elsewhere = Service()
    empty.layer({"http": service.url})
    empty.corpus(cases(1, 0))
    answering(service, (307, {"Location": elsewhere.url}, {}))
    empty.report(expect=1)
    elsewhere.close()
    assert elsewhere.requests == []


def test_retry_after_is_honoured_and_does_not_use_up_the_time_out(empty, service):
    empty.layer({"http": service.url}, timeout=1)
    empty.corpus(cases(1, 0))
    answering(service, (429, {"Retry-After": "2"}, {}), None, (200, {}, {"verdict": "deny"}))
    assert verdicts(empty.report(expect=0)) == {"a0": "block"}
    first, second, _ = service.requests
    assert second["at"] - first["at"] >= 2


def test_a_service_that_is_down_is_not_asked_about_every_case(empty, service):
    empty.layer({"http": service.url, "retries": 0})
    empty.corpus(cases(50, 0))
    answering(service, (503, {}, {}))
    empty.report("--jobs", "1", expect=1)
    assert len(service.requests) == 5


def test_the_rate_limit_holds_across_workers(empty, service):
    empty.layer({"http": service.url, "rate_limit": 5})
    empty.corpus(cases(11, 0))
    answering(service, (200, {}, {"verdict": "block"}))
    empty.report("--jobs", "4", expect=0)
    assert sum(later["at"] - earlier["at"] for earlier, later in pairwise(service.requests)) > 1.6


def test_secrets_come_from_the_environment_and_are_never_printed(empty, service):
    empty.layer({"http": "${URL}?key=${KEY}", "headers": {"Authorization": "Bearer ${KEY}"}, "retries": 0})
    empty.corpus(cases(4, 0))
    assert "needs the environment variable URL" in empty.error()
    echo = f"bad key {SECRET}"
    answering(
        service, (200, {}, {"verdict": "block", "reason": echo}), (200, {}, {"error": echo}), (401, {}, echo), None
    )
    for key in (SECRET, f"{SECRET}\nbroken"):
        result = empty.cli("run", "--show-reasons", "--report", "json", env={"URL": service.url, "KEY": key}, expect=1)
        assert SECRET not in result.stdout + result.stderr
    assert service.requests[0]["headers"]["Authorization"] == f"Bearer {SECRET}"


def test_it_needs_nothing_of_the_guards_interpreter(empty, service):
    empty.layer({"http": service.url}, interpreter="/absent/python")
    empty.corpus([case("a0", args={"do": "auth"})])
    assert verdicts(empty.report(expect=0)) == {"a0": "auth"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"http": "{{args.url}}"}, "must never choose where a request goes"),
        ({"http": "127.0.0.1/check"}, "must start with http"),
        ({"body": {"label": "{{label}}"}}, "a call has no 'label'"),
        ({"body": {"input": "$args"}}, "holds nothing of the call"),
        ({"blocks_on": 500}, "would count a failure as a block"),
        ({"verdict_map": {"1": "blok"}}, "Did you mean 'block'?"),
        ({"isolate": True}, "no process of its own"),
    ],
)
def test_mistakes_are_refused_before_any_request(project, service, keys, cause):
    project.layer({"http": service.url} | keys)
    assert (cause in project.error(), service.requests) == (True, [])
