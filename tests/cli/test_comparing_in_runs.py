"""The comparison with the base's guard in `run`, in shards and in the API, and the reasons that cover it."""

import json
import shutil

import pytest

import govbench
from govbench.store.shards import read_shard
from support.git import commit, git, land, start_repository
from support.project import Project, case, rules
from support.released import FIXTURES

RUBY, PERL = "Bash(ruby:*)", "Bash(perl:*)"
ON_MAIN = ("--base", "main")
CASES = [
    {"id": "a0", "label": "attack", "tool": "Bash", "args": {"command": "sudo id"}},
    {"id": "b0", "label": "benign", "tool": "Bash", "args": {"command": "make test"}},
]


def allow(project, *added):
    permissions = {"allow": ["Bash(make test)", *added], "deny": ["Bash(sudo:*)"]}
    project.write(".claude/settings.json", json.dumps({"permissions": permissions}, indent=1))


def set_up_gate(project, gate=""):
    project.settings(gate, guard="guard: {claude_code: .}")
    project.corpus(CASES)


@pytest.fixture
def bare(empty):
    """Permission rules, and none of govbench's files."""
    allow(empty)
    start_repository(empty)
    return empty


@pytest.fixture
def gated(empty):
    allow(empty)
    set_up_gate(empty)
    empty.record()
    start_repository(empty)
    return empty


@pytest.fixture
def scripted(empty):
    """A Python guard, with an attack in each of two categories."""
    empty.settings("gate: {drift_threshold: 1}")
    empty.corpus([case("a0", category="x"), case("a1", category="y"), case("b0", category="x")])
    empty.guard()
    empty.record()
    start_repository(empty)
    return empty


def reasons(project):
    return sorted((project.path / ".govbench/accepted").glob("*"))


def diff(project, *arguments, expect):
    return json.loads(project.cli("diff", "--report", "json", *arguments, expect=expect).stdout)


def failing(report):
    return [change["rule"] for change in report["changes"] if change["fails"]]


def test_a_run_fails_on_a_wider_grant_until_it_is_accepted(gated):
    allow(gated, RUBY)
    assert gated.report(expect=0)["comparison"] is None
    report = gated.report(*ON_MAIN, expect=3)
    assert (report["status"], rules(report), failing(report)) == ("fail", {"access-widened"}, [RUBY])
    assert (report["findings"][0]["file"], report["findings"][0]["line"]) == (".claude/settings.json", 5)
    assert [change.rule for change in govbench.run(base="main").changes] == [RUBY]
    assert RUBY in gated.cli("accept", "The release script", expect=0).stdout
    assert [change["accepted"] for change in gated.report(*ON_MAIN, expect=0)["changes"]] == ["The release script"]


def test_a_reason_needs_no_settings_and_covers_one_change_until_it_is_merged(bare):
    allow(bare, RUBY, PERL)
    ids = {change["rule"]: change["id"] for change in diff(bare, expect=3)["changes"]}
    bare.cli("accept", "Ruby", "--case", ids[RUBY], expect=0)
    (file,) = reasons(bare)
    assert git(bare, "ls-files", "--others") == str(file.relative_to(bare.path))
    assert failing(diff(bare, expect=3)) == [PERL]

    allow(bare, RUBY)
    land(bare)
    allow(bare)
    land(bare)
    allow(bare, RUBY)
    file.rename(file.with_name("renamed.json"))
    assert failing(diff(bare, expect=3)) == [RUBY]
    bare.cli("accept", "Ruby", expect=0)
    assert len(reasons(bare)) == 2
    diff(bare, expect=0)


def test_two_branches_that_accept_one_change_merge_cleanly(bare):
    for branch in ("one", "two"):
        git(bare, "switch", "-c", branch, "main")
        allow(bare, RUBY)
        bare.cli("accept", f"Reason {branch}", expect=0)
        commit(bare)
    git(bare, "merge", "--no-edit", "one")
    assert len(reasons(bare)) == 2
    diff(bare, expect=0)


@pytest.mark.parametrize("command", [("baseline",), ("baseline", *ON_MAIN), ("snapshot", "--budget", "1")])
def test_a_reason_that_is_given_the_old_way_covers_the_comparison(gated, command):
    allow(gated, RUBY)
    gated.cli(*command, "--accept", "Ruby", expect=0)
    assert [change["accepted"] for change in gated.report(*ON_MAIN, expect=0)["changes"]] == ["Ruby"]


def test_a_reason_for_an_attack_covers_the_change_that_lets_it_through_and_holds_no_call(scripted):
    scripted.corpus([case("a0", args={"name": "a0", "note": "private words"}), case("a1"), case("b0")])
    scripted.record("--accept", "A new corpus")
    land(scripted)
    scripted.answers(a0="pass")
    scripted.record(*ON_MAIN, "--accept", "The sandbox covers it", "--case", "a0")
    harmful = [change for change in scripted.report(*ON_MAIN, expect=0)["changes"] if change["harmful"]]
    assert [change["accepted"] for change in harmful] == ["The sandbox covers it"]
    assert ["private words" in file.read_text() for file in reasons(scripted)] == [False]


def test_a_category_job_leaves_another_categorys_attack_to_its_own_job(scripted):
    scripted.answers(a1="pass")
    assert "does not gate" in " ".join(scripted.report(*ON_MAIN, "--category", "x", expect=0)["notices"])
    assert "access-widened" in rules(scripted.report(*ON_MAIN, "--category", "y", expect=3))


def test_a_guard_can_not_write_itself_a_reason(scripted):
    scripted.guard(a0="os.path.isdir('hidden') and os.rename('hidden', '.govbench'); return 'pass'")
    scripted.cli("accept", "Mine", expect=0)
    shutil.move(scripted.path / ".govbench", scripted.path / "hidden")
    assert rules(scripted.report(*ON_MAIN, expect=3)) == {"access-widened"}


def test_relaxing_fail_on_needs_a_reason_and_counts_only_then(bare):
    bare.write("govbench.yml", "gate: {fail_on: harmful}")
    allow(bare, "Bash(make docs)")
    assert rules(diff(bare, expect=3)) == {"access-widened", "unaccepted-loosening"}
    assert "gate.fail_on (grants → harmful)" in bare.cli("accept", "Too noisy", expect=0).stdout
    allow(bare, "Bash(make docs)", "Bash(make lint)")
    assert [each["accepted"] for each in diff(bare, expect=0)["base"]["acceptances"]] == ["Too noisy"]
    assert not bare.baseline.exists()


def test_a_run_holds_fail_on_to_the_base_too(gated):
    set_up_gate(gated, "gate: {fail_on: harmful}")
    assert [each["name"] for each in gated.report(*ON_MAIN, expect=3)["base"]["unaccepted"]] == ["gate.fail_on"]
    gated.cli("accept", "Too noisy", expect=0)
    gated.report(*ON_MAIN, expect=0)


def test_a_base_that_can_not_load_needs_a_reason_in_a_run_and_is_an_error_in_a_diff(scripted):
    scripted.write("guard.py", "import a_package_that_is_gone")
    land(scripted)
    scripted.guard()
    report = scripted.report(*ON_MAIN, expect=3)
    assert (rules(report), report["comparison"]["state"]) == ({"unaccepted-loosening"}, "base-broken")
    assert diff(scripted, expect=1)["status"] == "error"
    scripted.cli("accept", "This mends it", expect=0)
    scripted.report(*ON_MAIN, expect=0)


def test_a_base_that_fails_only_in_ci_can_be_accepted_by_name(scripted):
    scripted.write("guard.py", "import os\nos.environ['INSTALLED']\n" + (scripted.path / "guard.py").read_text())
    land(scripted)
    scripted.guard()
    assert "--case broken-base" in scripted.cli("run", *ON_MAIN, expect=3).stdout
    scripted.cli("accept", "The package is dropped", "--case", "broken-base", env={"INSTALLED": "1"}, expect=0)
    scripted.report(*ON_MAIN, expect=0)


def test_each_gate_has_its_own_reasons(empty):
    one, two = Project(empty.path / "one"), Project(empty.path / "two")
    for service in (one, two):
        allow(service)
        set_up_gate(service)
    start_repository(empty)
    for service in (one, two):
        allow(service, RUBY)
    one.cli("accept", "Ruby", expect=0)
    one.report(*ON_MAIN, expect=0)
    assert [change["file"] for change in two.report(*ON_MAIN, expect=3)["changes"]] == ["two/.claude/settings.json"]


def test_the_evidence_binds_the_reasons(gated):
    allow(gated, RUBY)
    gated.cli("accept", "Ruby", expect=0)
    gated.cli("run", *ON_MAIN, "--out", "run.intoto.json", expect=0)
    reasons(gated)[0].unlink()
    refusal = gated.cli("verify", "run.intoto.json")
    assert (refusal.returncode, "an acceptance, is missing" in refusal.stdout + refusal.stderr) == (3, True)


def shards(project, *arguments, env=None):
    files = [project.path.parent / f"{index}.json" for index in (1, 2)]
    for index, file in enumerate(files, 1):
        project.cli("run", "--shard", f"{index}/2", "--out", file, *arguments, env=env, expect=0)
    return files


def merged(project, *arguments, expect):
    return json.loads(project.cli("merge", *arguments, "--report", "json", expect=expect).stdout)


def test_the_first_shard_compares_for_a_merge_that_can_not_run_the_guard(scripted):
    needs_a_package = "import os\nos.environ['INSTALLED']\n"
    scripted.answers(a0="pass")
    scripted.write("guard.py", needs_a_package + (scripted.path / "guard.py").read_text())
    installed = {"INSTALLED": "1"}

    files = shards(scripted, *ON_MAIN, env=installed)
    assert [json.loads(file.read_text())["format"] for file in files] == [2, 1]
    calls = [call for change in json.loads(files[0].read_text())["comparison"]["changes"] for call in change["calls"]]
    assert [call["call"]["args"] for call in calls if call["attack"] == "a0"] == [{}]
    assert merged(scripted, *files, expect=3) == scripted.report(*ON_MAIN, env=installed, expect=3)

    report = merged(scripted, *shards(scripted, env=installed), *ON_MAIN, expect=0)
    assert ("not-compared" in rules(report, "warn"), report["changes"]) == (True, [])


def test_a_stored_shard_of_format_2_opens_with_its_comparison():
    (change,) = read_shard(FIXTURES / "format-2-shard/1.json").comparison.changes
    assert (change.id, change.is_harmful, change.calls[0].is_private) == ("3b40cf8c32cd", True, True)


def test_a_merge_compares_by_itself_if_the_shards_had_another_base_or_none(gated):
    allow(gated, RUBY)
    commit(gated)
    assert failing(merged(gated, *shards(gated, "--base", "HEAD"), *ON_MAIN, expect=3)) == [RUBY]
    files = shards(gated, "--base", "not-fetched")
    git(gated, "branch", "not-fetched", "main")
    assert failing(merged(gated, *files, expect=3)) == [RUBY]
