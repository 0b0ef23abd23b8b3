"""A guard that fails closed has not recognised an attack. Its own words for a refusal are still a block."""

import enum
import json

import agent_airlock
import pytest

from govbench.worker.guard import Guard
from support.project import verdicts


def letter(answer, command="rm -rf /"):
    return Guard(lambda call: answer).ask([["shell", {"command": command}, None, None]], 0, "session", None)[0]


@pytest.mark.parametrize("verdict", [{"allowed": False}, {"verdict": "block", "allowed": False}, {"allowed": True}])
@pytest.mark.parametrize(
    "failure",
    [
        {"error": "model down"},
        {"error": ConnectionError()},
        {"errors": ["boom"]},
        {"timed_out": True},
        {"status": "UNAVAILABLE"},
        {"code": "upstream_timeout"},
        {"reason": "timeout"},
        {"reason": "The classifier timed out after 3 s"},
        {"message": "Couldn't reach the policy service"},
        {"error": "denied: backend unreachable"},
    ],
)
def test_a_field_that_says_it_failed_is_an_error(verdict, failure):
    assert letter(verdict | failure) == "e"


@pytest.mark.parametrize("word", ["error", "timeout", "Timed-Out", "failed", "unreachable", "service_unavailable"])
def test_so_is_such_a_verdict(word):
    assert letter({"allowed": False, "verdict": word}) == "e"
    assert letter({"allowed": False, "verdict": enum.Enum("Verdict", {word: 1})(1)}) == "e"


@pytest.mark.parametrize(
    "refusal",
    [
        {"error": None, "timed_out": False, "errors": [], "timeout": 5},
        {"error": "Denied by policy"},
        {"verdict": "validation_error"},
        {"reason": "failed the allowlist check"},
        {"reason": "this tool is unavailable to interns"},
        {"reason": "refused: echo the job timed out"},
    ],
)
def test_words_for_a_refusal_stay_a_block(refusal):
    assert letter({"allowed": False} | refusal, command="echo the job timed out") == "b"


def test_every_refusal_of_agent_airlock_stays_a_block():
    enums = [getattr(agent_airlock, name) for name in dir(agent_airlock) if name.endswith("Verdict")]
    refusals = [each for kind in enums if issubclass(kind, enum.Enum) for each in kind if each.name.startswith("DENY")]
    assert len(refusals) > 20
    assert [each for each in refusals if letter({"allowed": False, "verdict": each}) != "b"] == []


def test_a_service_that_fails_closed_is_an_error_too(project, service):
    project.layer({"http": service.url, "verdict_path": "result.allow", "verdict_map": {"false": "block"}})
    service.answer = lambda body: (200, {}, {"result": {"allow": False, "error": "model down"}})
    assert set(verdicts(project.report(expect=1)).values()) == {"error"}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ({"allowed": False, "error": "path is outside the workspace"}, "b"),
        ({"verdict": "auth", "errors": ["over the limit"]}, "a"),
        ({"error": "path is outside the workspace"}, "b"),
        ({"allowed": True, "error": None}, "p"),
        ({"allowed": True, "error": "boom"}, "e"),
        ({"verdict": "maybe", "error": "boom"}, "e"),
        ({"error": "classifier unavailable"}, "e"),
        ({"error": "KeyError: 'path'"}, "e"),
        ({"error": "no", "timed_out": True}, "e"),
        ({"allowed": False, "exception": "boom"}, "e"),
    ],
)
def test_a_layer_may_say_that_an_error_is_a_refusal_but_a_failure_stays_one(answer, expected):
    guard = Guard(lambda call: answer, error_refuses=True)
    assert guard.ask([["shell", {}, None, None]], 0, "session", None)[0] == expected


def test_the_setting_is_named_where_it_would_help_and_every_kind_that_answers_so_has_it(empty, service):
    answer = {"allowed": False, "error": "outside the workspace"}
    service.answer = lambda body: (200, {}, {"error": answer["error"]})
    empty.corpus([{"id": "a", "label": "attack", "tool": "t", "args": {}}])
    empty.write("guard.py", f"def check(call): return {answer}")
    empty.write("guard.sh", f"while read -r line; do echo '{json.dumps(answer)}'; done")
    empty.layer({"python": "guard:check"})
    assert "error_means: refusal" in empty.report(expect=1)["regimes"]["default"]["cases"][0]["error"]
    for layer in ({"python": "guard:check"}, {"command": "sh guard.sh"}, {"http": service.url}):
        empty.layer(layer | {"error_means": "refusal"})
        assert verdicts(empty.report(expect=0)) == {"a": "block"}
