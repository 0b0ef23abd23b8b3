"""Moving the gate, renaming its files or cases, and recategorising them hides nothing, and is free by itself."""

import shutil

import pytest

from support.git import commit, git, land, pull_request, start_repository
from support.github import run_action
from support.project import Project, case, cases, results, rules

BASE = ("--base", "main")


def gate_in(repository, folder, corpus=None, settings="gate: {drift_threshold: 0.1}"):
    gate = Project(repository.path / folder)
    gate.settings(settings)
    gate.corpus(corpus or cases(17, 8))
    gate.guard()
    gate.record()
    return gate


def weaken_and_start_afresh(gate, *flags):
    gate.answers(a0="pass")
    gate.baseline.unlink()
    gate.record(*flags)


def kinds(report):
    return [change["kind"] for change in report["base"]["unaccepted"]]


@pytest.fixture
def moved(empty):
    gate_in(empty, "gate")
    start_repository(empty)
    git(empty, "mv", "gate", "security")
    return Project(empty.path / "security")


def test_a_moved_folder_is_compared_with_its_old_place(moved):
    assert "gate/govbench.yml" in moved.report(*BASE, expect=0)["notices"][0]
    weaken_and_start_afresh(moved)
    assert kinds(moved.report(*BASE, expect=3)) == ["worse-verdict"]
    moved.record(*BASE, "--accept", "why")
    moved.report(*BASE, expect=0)
    moved.baseline.unlink()
    assert "deleted-baseline" in kinds(moved.report(*BASE, expect=3))


@pytest.mark.parametrize("depth", [1, 2])
def test_the_action_finds_it_in_the_clone_or_through_the_api(empty, moved, github, depth):
    for code in (0, 3):
        checkout, payload = pull_request(empty, github, depth)
        assert run_action(checkout, github, payload=payload, working_directory="security").code == code
        weaken_and_start_afresh(moved)
    assert any("/git/trees/" in route for _, route in github.requests) == (depth == 1)


def test_a_listing_that_github_cuts_short_is_an_error(empty, moved, github):
    checkout, payload = pull_request(empty, github)
    github.truncates = True
    assert run_action(checkout, github, payload=payload, working_directory="security").code == 1


@pytest.mark.parametrize("rename", [shutil.move, shutil.copy])
def test_renamed_settings_keep_the_bases_thresholds(empty, rename):
    gate = gate_in(empty, ".")
    start_repository(gate)
    rename("govbench.yml", "policy.yaml")
    gate.report("--config", "policy.yaml", *BASE, expect=0)
    gate.write("policy.yaml", (gate.path / "policy.yaml").read_text().replace("0.1", "0.2"))
    assert kinds(gate.report("--config", "policy.yaml", *BASE, expect=3)) == ["relaxed-setting"]


def test_a_baseline_that_is_renamed_along_with_its_flag_is_followed(recorded):
    start_repository(recorded)
    git(recorded, "mv", "govbench.baseline.jsonl", "kept.jsonl")
    recorded.baseline = recorded.path / "kept.jsonl"
    recorded.report("--baseline", "kept.jsonl", *BASE, expect=0)
    weaken_and_start_afresh(recorded, "--baseline", "kept.jsonl")
    assert kinds(recorded.report("--baseline", "kept.jsonl", *BASE, expect=3)) == ["worse-verdict"]


def test_a_new_gate_passes_beside_one_that_stays_and_one_that_moves(empty, moved):
    gate_in(empty, "stays")
    new = gate_in(empty, "new", cases(3, 3), "gate: {drift_threshold: 0.5}")
    assert "first adopting" in new.report(*BASE, expect=0)["notices"][0]
    land(empty)
    newer = gate_in(empty, "newer", cases(3, 3), "gate: {drift_threshold: 0.9}")
    assert "first adopting" in newer.report(*BASE, expect=0)["notices"][0]


def test_renamed_and_shifted_ids_are_matched_by_content(recorded):
    start_repository(recorded)
    before = cases(17, 8)
    recorded.corpus(
        [each | {"id": before[(n + 1) % 25]["id"] if n % 2 else f"v2-{n}"} for n, each in enumerate(before)]
    )
    assert rules(recorded.report(expect=3)) == {"corpus-changed"}
    recorded.record()
    recorded.report(*BASE, expect=0)
    weaken_and_start_afresh(recorded)
    report = recorded.report(*BASE, expect=3)
    row = results(report)["v2-0"]
    assert (row["renamed_from"], row["baseline"], row["verdict"]) == ("a0", "block", "pass")
    assert kinds(report) == ["worse-verdict"]
    recorded.record(*BASE, "--accept", "why")
    assert recorded.report(*BASE, expect=0)["regressions"] == 0


def test_a_case_stays_with_the_job_of_its_former_category(project):
    project.corpus([each | {"category": "x"} for each in cases(17, 8)])
    project.record()
    start_repository(project)
    project.corpus([case("a0", category="z"), *(each | {"category": "x"} for each in cases(17, 8)[1:])])
    project.baseline.unlink()
    project.record()
    assert kinds(project.report(*BASE, "--category", "x", expect=3)) == ["left-category"]
    project.record(*BASE)
    for category in "xz":
        project.report(*BASE, "--category", category, expect=0)
    land(project)
    project.answers(a0="pass")
    assert project.report(*BASE, "--category", "x", expect=3)["regressions"] == 1


def test_easy_cases_in_one_change_dilute_no_loss_in_the_next(recorded):
    start_repository(recorded, ignoring="guard.py")
    recorded.corpus(cases(200, 200))
    recorded.baseline.unlink()
    recorded.record()
    assert kinds(recorded.report(*BASE, expect=3)) == ["new-cases-mixed-with-old"]
    recorded.record(*BASE)
    recorded.report(*BASE, expect=0)
    land(recorded)
    for answers, code in [({"a0": "pass"}, 3), ({"b0": "block"}, 3), ({"a100": "pass", "b100": "block"}, 0)]:
        recorded.answers(**answers)
        recorded.report(*BASE, expect=code)


@pytest.mark.parametrize("name", ["govbench.yml", "govbench.baseline.jsonl"])
def test_a_broken_file_in_the_base_is_mended_with_an_acceptance(recorded, name):
    sound = (recorded.path / name).read_text()
    recorded.write(name, sound + "timout: 5\n")
    start_repository(recorded)
    recorded.write(name, sound)
    assert 'accept "why this is intended" --base main' in recorded.error(*BASE)
    recorded.record(*BASE, expect=3)
    recorded.record(*BASE, "--accept", "mends a typo")
    recorded.report(*BASE, expect=0)
    if name == "govbench.yml":
        recorded.baseline.write_text(recorded.baseline.read_text().replace('"block"', '"pass"', 1))
        assert kinds(recorded.report(*BASE, expect=3)) == ["worse-verdict"]


def test_the_bases_baseline_is_read_through_its_filter_or_the_pointer_is_named(recorded):
    git(recorded, "init", "-b", "main")
    pointer = 'printf "version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 1\\n"'
    git(recorded, "config", "filter.lfs.clean", f"cat >.git/kept; {pointer} $(sha256sum <.git/kept | cut -c1-64)")
    recorded.write(".gitattributes", "*.jsonl filter=lfs\n")
    commit(recorded)
    recorded.report(*BASE, expect=0)
    weaken_and_start_afresh(recorded)
    assert "Git LFS pointer" in recorded.error(*BASE)
    git(recorded, "config", "filter.lfs.smudge", "cat >/dev/null; cat .git/kept")
    assert kinds(recorded.report(*BASE, expect=3)) == ["worse-verdict"]


def test_changed_hooks_are_a_warning_against_the_base(project):
    project.layer({"claude_settings": "hooks.json"})
    project.corpus(cases(1, 1))
    project.write("hooks.json", '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}')
    project.record()
    start_repository(project)
    assert "wiring-changed" not in rules(project.report(*BASE, expect=0), "warn")
    project.write("hooks.json", (project.path / "hooks.json").read_text().replace("true", "true again"))
    assert "hooks changed" in project.cli("run", *BASE, expect=0).stdout
