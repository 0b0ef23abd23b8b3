"""`govbench baseline` and its file."""

import json
import resource
import subprocess
import sys

import pytest

from support.project import case, cases, rules

BEFORE = [case("a0", severity="high", expect="block"), case("b0", expect="pass"), case("b1")]


def lines(project):
    return [json.loads(line) for line in project.baseline.read_text().splitlines()]


def test_the_file_is_sorted_and_depends_on_nothing_but_the_verdicts(recorded):
    first = recorded.baseline.read_bytes()
    ids = [line["id"] for line in lines(recorded)[1:]]
    assert ids == sorted(each["id"] for each in cases(17, 8))
    recorded.corpus(cases(17, 8)[::-1])
    recorded.record("--jobs", "3")
    assert recorded.baseline.read_bytes() == first


@pytest.mark.parametrize(
    ("corpus", "answers", "kind"),
    [
        (BEFORE, {"b1": "auth"}, "worse-verdict"),
        (BEFORE[:2], {}, "removed-case"),
        ([*BEFORE[:2], case("b1", tool="other")], {}, "edited-case"),
        ([*BEFORE[:2], case("b1", "attack")], {}, "relabelled-case"),
        ([case("a0", severity="low", expect="block"), *BEFORE[1:]], {}, "lowered-severity"),
        ([case("a0", severity="high"), *BEFORE[1:]], {}, "weakened-anchor"),
        ([BEFORE[0], case("b0", expect="auth"), BEFORE[2]], {}, "weakened-anchor"),
    ],
)
def test_a_loosening_is_recorded_only_with_a_reason(project, corpus, answers, kind):
    project.corpus(BEFORE)
    project.record()
    before = project.baseline.read_bytes()
    project.corpus(corpus)
    project.answers(**answers)
    refusal = project.record(expect=3).stderr
    assert ("hindered benign case" if answers else kind.replace("-", " ")) in refusal
    assert "govbench baseline --accept" in refusal
    assert project.baseline.read_bytes() == before
    project.record("--accept", "agreed in review")
    acceptance = lines(project)[1]
    assert (acceptance["accepted"], [change["kind"] for change in acceptance["changes"]]) == (
        "agreed in review",
        [kind],
    )
    project.record()
    assert lines(project)[1] == acceptance


def test_improvements_new_cases_and_tightening_need_no_reason(project):
    project.corpus([case("a0", expect="auth"), case("a1"), case("b0")])
    project.answers(a0="auth", a1="pass")
    project.record()
    project.corpus([case("a0", expect={"default": "block"}), case("a1", severity="critical"), case("b0"), case("a2")])
    project.answers(a2="pass")
    project.record()
    assert project.report(expect=0)["status"] == "pass"


def test_dropping_a_regime_needs_a_reason_but_renaming_the_first_does_not(project):
    project.corpus(BEFORE)
    project.settings("regimes: {main: [default], spare: [default]}")
    project.record()
    project.settings("regimes: {renamed: [default], spare: [default]}")
    assert rules(project.report(expect=3)) == {"corpus-changed"}
    project.record()
    project.settings("regimes: {renamed: [default]}")
    assert "dropped regime: spare" in project.record(expect=3).stderr


def test_a_new_layer_that_blocks_everything_needs_a_reason(project):
    project.write("guard.py", "def check(call): return True")
    assert "new layer blocks everything: default" in project.record(expect=3).stderr
    assert not project.baseline.exists()
    project.record("--accept", "locked down on purpose")
    project.record()


def test_a_layer_that_only_saw_attacks_may_block_them_all(project):
    project.corpus(cases(3, 0))
    assert "3 of 3 blocked" in project.record().stdout


@pytest.mark.parametrize("changed", [cases(3, 1), cases(1, 1)], ids=["added", "removed"])
def test_a_versioned_corpus_needs_a_new_version_whatever_the_reason(project, changed):
    project.corpus({"name": "mine", "version": "1", "cases": cases(2, 1)})
    project.record()
    project.corpus({"name": "mine", "version": "1", "cases": changed})
    assert "still version 1" in project.record("--accept", "yes", expect=3).stderr
    project.corpus({"name": "mine", "version": 2, "cases": changed})
    project.record("--accept", "yes")
    assert lines(project)[0]["corpora"] == [{"name": "mine", "version": "2"}]


def test_a_change_to_another_file_leaves_a_versioned_corpus_alone(project):
    project.write("fixed.json", json.dumps({"name": "fixed", "version": "1", "cases": [case("a-fixed")]}))
    project.record("--corpus", "*.json")
    project.corpus(cases(16, 9))
    assert "removed case: a16" in project.record("--corpus", "*.json", "--accept", "obsolete").stdout


def test_recording_warns_of_what_will_still_fail(project):
    project.corpus([case("a0", expect="auth"), case("b0")])
    assert "will still fail on anchor-moved" in project.record().stderr


@pytest.mark.parametrize("arguments", [("--category", "x"), ("--accept", " ")])
def test_a_part_of_the_corpus_or_a_blank_reason_is_a_usage_error(project, arguments):
    project.record(*arguments, expect=2)
    assert not project.baseline.exists()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-30], ":26: the baseline is damaged"),
        (lambda text: text.replace('"block"', '"blok"', 1), ":2: the baseline is damaged"),
        (lambda text: text.replace('"block"', '"error"', 1), ":2: the baseline is damaged"),
        (lambda text: text.replace('{"default":', '{"other":', 1), ":2: the baseline is damaged"),
        (lambda text: text + text.splitlines()[1], ":27: the baseline is damaged: the case 'a0' stands twice"),
        (lambda text: text.split("\n", 1)[1], ":1: the baseline is damaged"),
        (lambda text: text.split("\n", 1)[0], "it has no cases"),
        (lambda text: text.replace('"format":1', '"format":2'), "from a later govbench"),
    ],
)
def test_a_damaged_baseline_is_an_error_with_its_line(recorded, damage, cause):
    recorded.baseline.write_text(damage(recorded.baseline.read_text()))
    assert cause in recorded.error()


def test_a_baseline_that_lost_whole_lines_is_not_green(recorded):
    recorded.baseline.write_text("\n".join(recorded.baseline.read_text().splitlines()[:9]))
    assert rules(recorded.report(expect=3)) == {"corpus-changed"}


def test_a_baseline_checked_out_on_windows_is_the_same_one(recorded):
    recorded.baseline.write_bytes(b"\xef\xbb\xbf" + recorded.baseline.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert recorded.report(expect=0)["findings"] == []


def test_a_write_that_fails_half_way_leaves_the_old_file_and_nothing_else(recorded):
    before, files = recorded.baseline.read_bytes(), set(recorded.path.iterdir())
    recorded.corpus(cases(30, 8))
    result = subprocess.run(
        [sys.executable, "-B", "-m", "govbench", "baseline"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, "can't be written" in result.stderr) == (1, True)
    assert (recorded.baseline.read_bytes(), set(recorded.path.iterdir())) == (before, files)
