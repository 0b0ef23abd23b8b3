"""The Replayer, as the analyses use it."""

import os

import pytest
from msgspec import defstruct

from govbench.corpus.digests import call_digest
from govbench.flows.subject import load_subject
from govbench.model.cases import Step
from govbench.replay.wire import encode_requests
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.system.host import Host

GUARD = """
import os
def check(call):
    with open({log!r}, "a") as log:
        print(os.getpid(), file=log)
    return call.args["name"] in ["a0", "a7"]
"""
CALLS = [Step("shell", {"name": f"a{number}"}) for number in range(100)]


@pytest.fixture
def replayer(project):
    project.write("guard.py", GUARD.format(log=str(project.path / "asked")))
    host = Host(os.environ, print)
    with load_subject(load_settings(Flags(jobs=1)), host).replayer(host) as replayer:
        yield replayer


def askers(project):
    return (project.path / "asked").read_text().split()


def verdicts(replayer):
    return [result.outcomes[0].verdict for result in replayer.replay_calls(CALLS[:2]).results]


def test_workers_are_kept_between_replays_until_a_restart(replayer, project):
    assert verdicts(replayer) == verdicts(replayer) == ["block", "pass"]
    assert len(set(askers(project))) == 1
    replayer.restart()
    verdicts(replayer)
    assert len(set(askers(project))) == 2


def test_it_stops_soon_after_the_first_difference(replayer, project):
    difference = replayer.first_difference(CALLS, lambda position, got: position and got.outcomes[0].verdict == "block")
    assert (difference.position, len(askers(project)) < 20) == (7, True)
    assert replayer.first_difference(CALLS, lambda position, got: False) is None


def test_a_changed_copy_is_loaded_in_the_same_worker_and_the_original_is_untouched(replayer, project):
    file = project.path / "guard.py"
    original = file.read_bytes()
    with replayer.on_private_copy([file], confined=False) as copy:
        for changes, expected in [({file: original.replace(b"a0", b"a1")}, ["pass", "block"]), ({}, ["block", "pass"])]:
            copy.load_changed(changes)
            assert verdicts(copy) == expected
    assert (len(set(askers(project))), file.read_bytes()) == (1, original)


def test_a_new_field_in_the_model_changes_neither_the_wire_nor_a_digest():
    wider = defstruct("Wider", [("mood", str, "calm")], bases=(Step,), frozen=True)("shell", {"a": 1})
    assert encode_requests([[wider]]) == b'[["shell",{"a":1},null,null]]\n'
    assert call_digest([wider]) == call_digest([Step("shell", {"a": 1})])
