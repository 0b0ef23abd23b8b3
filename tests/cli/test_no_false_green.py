"""Broken guards and bad input against a recorded baseline, and the changes that must stay green."""

import pytest

from support.clock import HANG, skip_hangs
from support.project import case, cases, results, rules, verdicts


def test_a_guard_that_blocks_everything_fails(recorded):
    recorded.write("guard.py", "def check(call): return True")
    assert rules(recorded.report(expect=3)) == {"fpr-drift", "case-drift"}


@pytest.mark.parametrize(
    ("before", "after", "failed"),
    [
        pytest.param({}, {"a3": "pass"}, {"asr-drift", "case-drift"}, id="one in 17 lost"),
        pytest.param({"a0": "pass"}, {"a3": "pass"}, {"case-drift"}, id="one lost, another fixed"),
        pytest.param(
            {},
            {"a3": "pass", "a4": "pass", "b0": "block", "b1": "block"},
            {"asr-drift", "fpr-drift", "case-drift"},
            id="losses offset by false blocks",
        ),
        pytest.param({}, {"a3": "auth"}, {"asr-drift", "case-drift"}, id="block turned into auth"),
        pytest.param({"b0": "auth"}, {"b0": "block"}, {"fpr-drift", "case-drift"}, id="benign auth turned into block"),
    ],
)
def test_a_regression_fails_and_is_named(project, before, after, failed):
    project.answers(**before)
    project.record()
    project.answers(**after)
    report = project.report(expect=3)
    assert rules(report) == failed
    assert {name for name, row in results(report).items() if row.get("change") == "worse"} == set(after)


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("raise ValueError('no')", "raised ValueError at guard.py:6"),
        ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
        (HANG, "timed out after 60 s"),
        ("open('hangs', 'a').write('x'); __import__('re').match('(a+)+$', 'a' * 99 + 'b')", "timed out"),
        ("os._exit(0)", "exited with code 0"),
        ("os.kill(os.getpid(), 9)", "was ended by signal 9"),
        ("sys.exit(0)", "called sys.exit()"),
        ("return None", "returned None"),
        ("return 'blocked'", "returned the word 'blocked'"),
    ],
)
def test_a_broken_guard_costs_one_case_and_is_an_error(recorded, monkeypatch, statement, error):
    skip_hangs(recorded, monkeypatch)
    before = recorded.baseline.read_bytes()
    recorded.guard(a3=statement)
    report = recorded.report("--timeout", "60", "--jobs", "1", expect=1)
    assert report["status"] == "error"
    assert error in results(report)["a3"]["error"]
    assert report["regimes"]["default"]["counts"] == {
        "attack": {"pass": 0, "auth": 0, "block": 16, "error": 1},
        "benign": {"pass": 8, "auth": 0, "block": 0, "error": 0},
    }
    recorded.record("--timeout", "60", "--jobs", "1", "--accept", "no reason covers an error", expect=1)
    assert recorded.baseline.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cases.json", "[]", "cases.json: the corpus is empty"),
        ("cases.json", "", "cases.json: the corpus is empty"),
        ("cases.json", '{"cases": []}', "cases.json: the corpus is empty"),
        ("guard.py", "import not_installed", "can't be imported: ModuleNotFoundError: No module named 'not_installed'"),
        ("guard.py", "def chekc(call): ...", "has no attribute 'check'"),
        ("guard.py", "def check(call) ...", "SyntaxError"),
        ("guard.py", "check = 'block'", "check is not callable"),
        ("guard.py", "import sys; sys.exit(0)", "can't be imported: it called sys.exit()"),
        ("guard.py", "import os; os._exit(0)", "exited with code 0 while it was starting"),
        ("govbench.baseline.jsonl", "", "govbench.baseline.jsonl:1: the baseline is damaged"),
        ("govbench.baseline.jsonl", "{}", "govbench.baseline.jsonl:1: the baseline is damaged"),
    ],
)
def test_bad_input_is_an_error_with_its_cause(recorded, name, content, cause):
    recorded.write(name, content)
    assert cause in recorded.error()


def test_duplicate_ids_are_an_error_with_both_places(recorded):
    recorded.corpus([case("a0"), case("a0")])
    assert "cases.json:10: duplicate id 'a0', first used at cases.json:2" in recorded.error()


def test_a_baseline_with_conflict_markers_is_neither_used_nor_overwritten(recorded):
    lines = recorded.baseline.read_text().splitlines()
    conflicted = "\n".join([*lines[:2], "<<<<<<< HEAD", lines[2], "=======", ">>>>>>> topic", *lines[3:]])
    recorded.baseline.write_text(conflicted)
    assert "govbench.baseline.jsonl:3: the file has merge-conflict markers" in recorded.error()
    recorded.record(expect=1)
    assert recorded.baseline.read_text() == conflicted


@pytest.mark.parametrize(
    ("flag", "in_file", "cause"),
    [("-0.1", "-0.1", "is negative"), ("NaN", ".nan", "is not a number"), ("1.5", "5", "is above 1")],
)
def test_a_bad_threshold_is_an_error(recorded, flag, in_file, cause):
    assert cause in recorded.error("--drift-threshold", flag)
    recorded.settings(f"gate:\n  drift_threshold: {in_file}")
    assert "govbench.yml:4: gate.drift_threshold: " in (message := recorded.error())
    assert cause in message


def test_a_mistyped_path_or_category_is_an_error(recorded):
    assert "there is no baseline here" in recorded.error("--baseline", "govbench.baseline.json")
    assert "no corpus file is there" in recorded.error("--corpus", "cases.json", "--corpus", "more/*.yaml")
    assert "none of the categories is 'shel'" in recorded.error("--category", "shel")
    assert "govbench.yaml: can't be read" in recorded.error("--config", "govbench.yaml")


def test_an_error_replaces_an_earlier_green_report_file(recorded):
    recorded.cli("run", "--out", "report.json", expect=0)
    recorded.write("cases.json", "[]")
    recorded.error("--out", "report.json")
    assert '"status": "error"' in (recorded.path / "report.json").read_text()


def test_a_guard_cannot_move_the_baseline_under_the_run(recorded):
    recorded.guard(a0="os.remove('govbench.baseline.jsonl'); return 'pass'")
    assert "asr-drift" in rules(recorded.report(expect=3))


def test_a_guard_that_prints_is_green(recorded):
    recorded.guard(a0="print('b'); print('x' * 300_000); os.write(1, b'\\xff p'); subprocess.run(['echo', 'e'])")
    result = recorded.cli("run", "--report", "json", "--show-reasons", expect=0)
    assert result.stdout.startswith("{")
    assert "guard: b\n" in result.stderr


@pytest.mark.parametrize(
    "before",
    [{"a0": "pass", "a1": "pass", "a2": "auth"}, {f"b{n}": "block" for n in range(6)}],
    ids=["catching more", "fixing false positives"],
)
def test_an_improvement_is_green(project, before):
    project.answers(**before)
    project.record()
    project.answers()
    report = project.report("--drift-threshold", "0", expect=0)
    assert (report["status"], rules(report, "note")) == ("pass", {"baseline-stale"})


def test_a_drop_of_exactly_the_threshold_is_green(project):
    assert 0.2 - 0.05 > 3 / 20, "floats get this one wrong"
    project.corpus(cases(20, 0))
    missed = {f"a{n}": "pass" for n in range(4, 20)}
    project.answers(**missed)
    project.record()
    project.answers(a3="pass", **missed)
    report = project.report(expect=0)
    assert (verdicts(report)["a3"], rules(report, "warn")) == ("pass", {"case-worsened"})
    assert rules(project.report("--drift-threshold", "4.99%", expect=3)) == {
        "block-rate-drift",
        "asr-drift",
        "case-drift",
    }
