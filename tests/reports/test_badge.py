"""The shields.io endpoint file is green only after a measured pass."""

import json

import pytest

from support.github import run_action
from support.project import cases

BADGE = "out/gate.badge.json"


def saved(project, name=BADGE):
    return json.loads((project.path / name).read_text())


def badge(project, *arguments, expect):
    printed = project.cli("run", "--report", "badge", "--out", BADGE, *arguments, expect=expect).stdout
    content = saved(project)
    assert json.loads(printed) == content
    # Shields refuses an endpoint with an unknown key or an empty message.
    assert content.keys() == {"schemaVersion", "label", "message", "color", "isError"}
    assert (content["schemaVersion"], content["label"]) == (1, "govbench")
    return content["message"], content["color"], content["isError"]


def test_the_badge_follows_the_run_and_no_green_one_stays(recorded):
    assert badge(recorded, expect=0) == ("passing, ASR 0.0%", "brightgreen", False)
    assert badge(recorded, "--corpus", "absent.yaml", expect=1) == ("error", "red", True)
    recorded.answers(a0="pass")
    assert badge(recorded, "--drift-threshold", "0.5", expect=0) == ("passing with losses, ASR 5.9%", "yellow", False)
    assert badge(recorded, expect=3) == ("failing", "red", True)
    recorded.guard(a0="raise ValueError")
    assert badge(recorded, expect=1) == ("error", "red", True)


def test_a_missing_baseline_is_not_green(project):
    assert badge(project, expect=0) == ("no baseline", "yellow", True)
    assert badge(project, "--require-baseline", expect=3)[1:] == ("red", True)


def test_with_no_attacks_there_is_no_rate_to_show(project):
    project.corpus(cases(0, 2))
    project.record()
    assert badge(project, expect=0)[0] == "passing"


def test_only_the_double_extension_makes_a_badge(project):
    project.cli("run", "--out", "A.BADGE.JSON", "--out", "badge.json", "--out", "a.badge.x.json", expect=0)
    assert "schemaVersion" in saved(project, "A.BADGE.JSON")
    assert saved(project, "badge.json")["format"] == saved(project, "a.badge.x.json")["format"] == 1


def test_a_shard_is_never_a_badge_but_its_merge_can_be(recorded):
    assert "plain .json" in recorded.cli("run", "--shard", "1/1", "--out", BADGE, expect=2).stderr
    recorded.cli("run", "--shard", "1/1", "--out", "shard.json", expect=0)
    recorded.cli("merge", "shard.json", "--out", BADGE, expect=0)
    assert saved(recorded)["color"] == "brightgreen"


@pytest.mark.parametrize("files", [(BADGE, "cases.json/r.md"), ("cases.json/r.md", BADGE)])
def test_a_file_that_cannot_be_written_turns_the_badge_red(recorded, files):
    recorded.cli("run", "--out", files[0], "--out", files[1], expect=1)
    assert saved(recorded)["message"] == "error"


def test_the_action_writes_the_badge_on_an_error(project, github):
    project.write("cases.json", "{")
    assert run_action(project, github, args=f"--out {BADGE}").outputs["status"] == "error"
    assert saved(project)["message"] == "error"
