"""`--base`: a branch can't move its own goalposts."""

import json
import re
import shlex

import pytest

import govbench
from support.git import commit, git, land, start_repository
from support.project import Project, case, cases, results, rules

BASE = ("--base", "main")
FLAGS = ("--corpus", "cases.json", "--guard", "guard:check")


@pytest.fixture
def branch(recorded):
    start_repository(recorded, ignoring="guard.py")
    return recorded


def record_afresh(project, *arguments):
    project.baseline.unlink()
    project.record(*arguments)


def weaken(project, *flags):
    project.answers(a0="pass")
    record_afresh(project, *flags)


def rewrite_failing_case(replacement):
    def change(project):
        project.answers(a0="pass")
        project.corpus([*replacement, *cases(17, 8)[1:]])
        record_afresh(project)

    return change


def point_elsewhere(project):
    project.settings("baseline: other.jsonl")
    project.record()


LOOSENINGS = {
    "worse-verdict": weaken,
    "deleted-baseline": lambda project: project.baseline.unlink(),
    "removed-case": rewrite_failing_case([]),
    "edited-case": rewrite_failing_case([case("a0", args={"name": "a-easy"})]),
    "relabelled-case": rewrite_failing_case([case("a0", "benign")]),
    "relaxed-setting": lambda project: project.settings("gate: {drift_threshold: 0.5}"),
    "moved-baseline": point_elsewhere,
}


@pytest.mark.parametrize("kind", LOOSENINGS)
def test_a_loosening_fails_until_it_is_accepted(branch, kind):
    LOOSENINGS[kind](branch)
    branch.report(expect=0)
    report = branch.report(*BASE, expect=3)
    assert "unaccepted-loosening" in rules(report)
    assert [change["kind"] for change in report["base"]["unaccepted"]] == [kind]
    advice = re.search(r"govbench (accept .*)", branch.cli("run", *BASE, expect=3).stdout)[1]
    branch.cli(*shlex.split(advice.replace("why this is intended", "it is meant")), expect=0)
    summary = branch.cli("run", *BASE, "--report", "md", expect=0).stdout.split("\n\n")
    assert summary[:3] == ["## ⚠️ govbench passed, with 1 accepted change", "### Accepted", "**Reason:** it is meant"]
    assert kind.replace("-", " ") in summary[3]
    assert "These rates are against this commit's own baseline, not the base's." in summary


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("benign_floor: 0.9", "benign_floor: 0.8"),
        ("benign_floor: 0.9", ""),
        ("drift_threshold: 0", ""),
        ("require_closed_by: true", ""),
        ("", "error_budget: 1"),
    ],
)
def test_each_gate_setting_may_tighten_freely_but_not_relax(branch, before, now):
    for first, second, code in ((before, now, 3), (now, before, 0)):
        branch.settings(f"gate: {{{first}}}")
        land(branch)
        branch.settings(f"gate: {{{second}}}")
        branch.report(*BASE, expect=code)


def test_a_lost_case_is_named_though_the_branchs_baseline_agrees_with_it(branch):
    weaken(branch)
    report = branch.report(*BASE, expect=3)
    assert (report["regressions"], results(report)["a0"]["baseline"]) == (1, "block")
    assert not govbench.run(base="main").passed


def test_flags_alone_are_held_to_the_base_too(recorded):
    (recorded.path / "govbench.yml").unlink()
    start_repository(recorded)
    weaken(recorded, *FLAGS)
    assert "unaccepted-loosening" in rules(recorded.report(*FLAGS, *BASE, expect=3))
    recorded.record(*FLAGS, *BASE, "--accept", "why")
    recorded.report(*FLAGS, *BASE, "--drift-threshold", "0.9", expect=0)


def test_390_easy_attacks_do_not_dilute_the_loss_of_the_ten_old_ones(project):
    project.corpus(cases(10, 2))
    project.record()
    start_repository(project, ignoring="guard.py")
    project.corpus(cases(400, 2))
    project.record()
    project.answers(**{f"a{n}": "pass" for n in range(10)})
    assert rules(project.report(expect=3)) == {"case-drift", "protection-lost"}
    assert "asr-drift" in rules(project.report(*BASE, expect=3))
    record_afresh(project)
    assert {"unaccepted-loosening", "asr-drift"} <= rules(project.report(*BASE, expect=3))
    project.record(*BASE, "--accept", "why")
    project.report(*BASE, expect=0)


def test_an_acceptance_covers_exactly_what_it_lists(branch):
    branch.answers(a0="auth")
    branch.record("--accept", "why")
    branch.report(*BASE, expect=0)
    text = branch.baseline.read_text()
    for answers, old, new in (({"a0": "pass"}, "auth", "pass"), ({"a0": "auth", "a1": "auth"}, "block", "auth")):
        branch.answers(**answers)
        branch.baseline.write_text(text.replace(f'"verdict":"{old}"', f'"verdict":"{new}"', 1))
        assert len(branch.report(*BASE, expect=3)["base"]["unaccepted"]) == 1


def test_an_acceptance_on_the_base_does_not_cover_the_same_loosening_again(branch):
    branch.answers(a0="pass")
    branch.record(*BASE, "--accept", "why")
    land(branch)
    loosened = branch.baseline.read_text()
    assert branch.report(*BASE, expect=0)["base"]["acceptances"] == []
    branch.answers()
    branch.record()
    land(branch)
    branch.answers(a0="pass")
    branch.baseline.write_text(loosened.replace('"why"', '"reworded"'))
    assert "unaccepted-loosening" in rules(branch.report(*BASE, expect=3))
    assert "--base main --accept" in branch.record(*BASE, expect=3).stderr
    branch.record(*BASE, "--accept", "why")
    branch.report(*BASE, expect=0)


def test_an_acceptance_outlasts_later_recordings_on_its_branch(branch):
    branch.answers(a0="pass")
    branch.record(*BASE, "--accept", "why")
    branch.corpus(cases(18, 8))
    branch.record(*BASE)
    assert [each["accepted"] for each in branch.report(*BASE, expect=0)["base"]["acceptances"]] == ["why"]
    branch.answers()
    branch.record(*BASE)
    assert "accepted" not in branch.baseline.read_text()


HARMLESS = {
    "new cases": lambda project: project.corpus([*cases(20, 9), case("missed", "attack")]),
    "an anchor and a severity": lambda project: project.corpus(
        [case("a0", expect="block", severity="critical"), *cases(17, 8)[1:]]
    ),
    "a renamed first regime": lambda project: project.settings("regimes: {production: [default]}"),
    "a better guard": lambda project: project.answers(),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_loosens_nothing_needs_no_acceptance(project, name):
    project.answers(a5="pass")
    project.record()
    start_repository(project)
    HARMLESS[name](project)
    project.record()
    assert project.report(*BASE, expect=0)["status"] == "pass"


def test_accepted_losses_hold_under_a_renamed_first_regime(branch):
    branch.settings("regimes: {production: [default]}")
    branch.answers(a0="pass", a1="pass")
    branch.record(*BASE, "--accept", "why")
    branch.report(*BASE, expect=0)


def test_first_adopting_govbench_needs_no_acceptance(empty):
    start_repository(empty)
    empty.settings("gate: {drift_threshold: 0.5}\nbaseline: gate/baseline.jsonl")
    empty.corpus(cases(2, 2))
    empty.guard()
    empty.record()
    report = empty.report(*BASE, expect=0)
    assert (report["findings"], "counts as first adopting" in report["notices"][0]) == ([], True)


def test_a_change_of_wiring_is_a_warning(branch):
    branch.guard("other")
    branch.settings(guard="guard: other:check")
    (finding,) = branch.report(*BASE, expect=0)["findings"]
    assert (finding["rule"], finding["level"], "layer default changed" in finding["message"]) == (
        "wiring-changed",
        "warn",
        True,
    )


def test_the_bases_own_settings_say_where_its_baseline_is_from_any_folder(empty):
    service = Project(empty.path / "my service")
    service.settings("baseline: ../gate/b.jsonl")
    service.corpus(cases(2, 2))
    service.guard()
    service.record()
    start_repository(empty)
    (empty.path / "gate/b.jsonl").unlink()
    assert "unaccepted-loosening" in rules(service.report(*BASE, expect=3))
    service.settings()
    service.answers(a0="pass")
    service.record()
    for report in (
        service.report(*BASE, expect=3),
        empty.report("--config", "my service/govbench.yml", *BASE, expect=3),
    ):
        assert [change["kind"] for change in report["base"]["unaccepted"]] == ["moved-baseline", "worse-verdict"]


def test_a_link_cannot_choose_which_of_the_bases_files_is_read(branch):
    weaken(branch)
    branch.baseline.rename(branch.path / "new.jsonl")
    branch.baseline.symlink_to("new.jsonl")
    assert "unaccepted-loosening" in rules(branch.report(*BASE, expect=3))
    land(branch)
    branch.report(*BASE, expect=0)


@pytest.mark.parametrize("ref", ["mian", "", "--all", "main:govbench.yml"])
def test_an_unknown_base_is_an_error(branch, ref):
    assert "is not a commit in this clone" in branch.error(f"--base={ref}")


@pytest.mark.parametrize("name", ["govbench.yml", "govbench.baseline.jsonl"])
def test_a_damaged_or_unfetched_base_is_an_error(branch, name):
    sound = (branch.path / name).read_text()
    branch.write(name, "{ damaged")
    land(branch)
    branch.write(name, sound)
    assert re.search(rf"In the base, main: \w{{7}}:{name}:1: ", branch.error(*BASE))
    blob = git(branch, "rev-parse", f"main:{name}")
    (branch.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert "can't be read" in branch.error(*BASE)


def test_outside_a_repository_there_is_no_base(recorded):
    assert "not in a git repository" in recorded.error(*BASE)


def add_on_both_branches(project, ours, theirs):
    project.write("govbench.yml", "corpus: '*.json'\nguard: guard:check")
    land(project)
    for name, case_id in (("main", theirs), ("topic", ours)):
        git(project, "switch", name)
        project.write(f"{case_id}.json", json.dumps([case(case_id)]))
        project.record()
        commit(project)


def test_branches_that_add_cases_merge_cleanly(branch):
    add_on_both_branches(branch, "a1x", "a7x")
    assert "behind main" in branch.cli("run", *BASE, expect=3).stdout
    git(branch, "merge", "--no-edit", "main")
    assert branch.report(*BASE, expect=0)["corpus"]["cases"] == 27


def test_neighbouring_ids_conflict_and_the_command_in_the_error_mends_it(branch):
    add_on_both_branches(branch, "a1x", "a1y")
    assert "CONFLICT" in git(branch, "merge", "main", check=False)
    assert "govbench baseline --base REF" in branch.error()
    command = re.search(r"run: govbench (.*)", branch.error(*BASE))[1]
    assert branch.cli(*shlex.split(command), expect=0).stderr == ""
    assert branch.report(*BASE, expect=0)["corpus"]["cases"] == 27


def test_starting_again_never_overwrites_a_later_format(branch):
    later = branch.baseline.read_text().replace('"format":1', '"format":2')
    branch.baseline.write_text(later)
    branch.record(*BASE, expect=1)
    assert branch.baseline.read_text() == later


def test_starting_again_does_not_hide_a_loss_on_a_case_that_the_branch_added(branch):
    branch.corpus(cases(18, 8))
    branch.record()
    branch.answers(a17="pass")
    assert "worse verdict: a17" in branch.record(*BASE, expect=3).stderr
    branch.record(*BASE, "--accept", "why")
    branch.report(*BASE, expect=0)
