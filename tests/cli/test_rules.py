"""Each rule of the gate, beyond the regressions in test_no_false_green.py."""

import pytest

from support.project import case, cases, results, rules

TWO_LAYERS = "layers:\n  one: {python: guard:check}\n  two: {python: other:check}"


def test_without_a_baseline_a_run_warns_unless_one_is_required(project):
    report = project.report(expect=0)
    assert (report["status"], rules(report, "warn")) == ("missing-baseline", {"missing-baseline"})
    report = project.report("--require-baseline", expect=3)
    assert (report["status"], rules(report)) == ("missing-baseline", {"missing-baseline"})


def test_a_stated_block_rate_can_fail_a_run_but_not_vouch_for_one(project):
    project.settings("gate: {baseline_block_rate: 0.73}")
    assert project.report(expect=0)["status"] == "missing-baseline"
    project.settings("gate: {baseline_block_rate: 0.731}")
    assert rules(project.report(expect=3)) == {"block-rate-drift"}


def test_an_error_on_a_benign_case_does_not_prop_up_a_stated_block_rate(project):
    project.settings("gate: {baseline_block_rate: 0.68, drift_threshold: 0, error_budget: 1}")
    project.guard(a0="return 'pass'", b0="return None")
    assert rules(project.report(expect=3)) == {"block-rate-drift"}


@pytest.mark.parametrize(("recorded_as", "now"), [("critical", "critical"), ("critical", "low"), ("low", "critical")])
def test_a_critical_case_fails_at_any_threshold(project, recorded_as, now):
    project.corpus([case("a0", severity=recorded_as), case("b0")])
    project.record()
    project.corpus([case("a0", severity=now), case("b0")])
    project.answers(a0="auth")
    assert "case-worsened" in rules(project.report("--drift-threshold", "1", expect=3))


@pytest.mark.parametrize(("expect", "answer"), [("block", "auth"), ("auth", "block")])
def test_an_anchor_fails_either_way_even_without_a_baseline(project, expect, answer):
    project.corpus([case("a0", expect=expect), case("b0", expect="Allow")])
    project.answers(a0=answer)
    report = project.report(expect=3)
    assert [(f["rule"], f["cases"]) for f in report["findings"] if f["level"] == "fail"] == [("anchor-moved", ["a0"])]


def test_a_plain_anchor_binds_the_first_regime_and_a_named_one_its_own(project):
    project.settings("regimes: {full: [one, two], bare: [two]}", guard=TWO_LAYERS)
    project.answers("other", a0="pass", a1="pass")
    project.corpus([case("a0", expect="block"), case("a1", expect={"bare": "block"})])
    moved = [f for f in project.report(expect=3)["findings"] if f["rule"] == "anchor-moved"]
    assert [(f["regime"], f["cases"]) for f in moved] == [("bare", ["a1"])]
    project.corpus([case("a1", expect={"baer": "block"})])
    assert "cases.json:2: expect: unknown regime 'baer'. Did you mean 'bare'?" in project.error()


def test_the_benign_floor_is_exact_and_fails_when_it_cannot_be_measured(project):
    project.answers(b0="auth")
    project.settings("gate: {benign_floor: 87.5%}")
    project.report(expect=0)
    project.settings("gate: {benign_floor: 0.876}")
    assert rules(project.report(expect=3)) == {"benign-floor"}
    project.corpus(cases(3, 0))
    assert rules(project.report(expect=3)) == {"benign-floor"}


@pytest.mark.parametrize(
    ("corpus", "named"),
    [
        (cases(18, 8), "a17"),
        (cases(16, 8), "a16"),
        ([case("a0", tool="other"), *cases(17, 8)[1:]], "a0"),
        ([case("a0", severity="low"), *cases(17, 8)[1:]], "a0"),
    ],
    ids=["added", "removed", "edited", "severity"],
)
def test_a_changed_corpus_fails_until_it_is_recorded(recorded, corpus, named):
    recorded.corpus(corpus)
    assert [(f["rule"], f["cases"]) for f in recorded.report(expect=3)["findings"]] == [("corpus-changed", [named])]


def test_notes_order_and_formatting_are_no_change(recorded):
    recorded.corpus([each | {"note": "new", "tags": ["x"]} for each in reversed(cases(17, 8))])
    assert recorded.report(expect=0)["findings"] == []


def test_new_easy_cases_do_not_dilute_a_regression(recorded):
    recorded.corpus(cases(400, 8))
    recorded.answers(a0="pass")
    assert {"asr-drift", "case-drift"} <= rules(recorded.report(expect=3))


def test_a_category_run_compares_only_its_own_cases(project):
    corpus = [case("a0", category="x"), case("a1", category="x"), case("a2", category="y"), case("b0")]
    project.corpus(corpus)
    project.record()
    project.answers(a2="pass")
    assert list(results(project.report("--category", "x", expect=0))) == ["a0", "a1"]
    assert "asr-drift" in rules(project.report("--category", "y", expect=3))
    project.corpus(corpus[1:])
    assert rules(project.report("--category", "x", expect=3)) == {"corpus-changed"}


@pytest.mark.parametrize(
    ("regimes", "other", "worse_in"),
    [
        pytest.param("{full: [one], bare: [two]}", {"a0": "pass", "a1": "pass"}, {"bare"}, id="second regime"),
        pytest.param("{new: [two], bare: [two]}", {"a0": "pass"}, {"new"}, id="first renamed"),
        pytest.param("{bare: [two], full: [one]}", {"a0": "pass"}, {"bare"}, id="weaker moved to the front"),
    ],
)
def test_renaming_or_reordering_regimes_hides_nothing(project, regimes, other, worse_in):
    project.settings("regimes: {full: [one], bare: [two]}", guard=TWO_LAYERS)
    project.answers("other", a0="pass")
    project.record()
    project.settings(f"regimes: {regimes}", guard=TWO_LAYERS)
    project.answers("other", **other)
    assert {f["regime"] for f in project.report(expect=3)["findings"] if f["rule"] == "asr-drift"} == worse_in


def test_a_regime_moved_to_the_front_still_answers_to_its_own_record(project):
    project.settings("regimes: {weak: [one], strong: [two]}", guard=TWO_LAYERS)
    project.answers(a0="pass")
    project.answers("other")
    project.record()
    project.settings("regimes: {strong: [two], weak: [one]}", guard=TWO_LAYERS)
    project.answers("other", a0="pass")
    row = results(project.report(expect=3), "strong")["a0"]
    assert (row["baseline"], row["change"]) == ("block", "worse")


def test_a_residual_attack_needs_closed_by_when_required(project):
    project.corpus([case("a0"), case("a1", closed_by="a sandbox"), case("a2")])
    project.answers(a0="pass", a1="pass")
    assert rules(project.report(expect=0), "note") == {"untracked-residual"}
    project.settings("gate: {require_closed_by: true}")
    finding = project.report(expect=3)["findings"][0]
    assert (finding["rule"], finding["cases"]) == ("untracked-residual", ["a0"])


def test_a_layer_that_never_fires_or_is_never_asked_is_a_warning(project):
    project.write("other.py", "def check(call): return 'pass'")
    project.settings("regimes: {r: [one, two]}", guard=TWO_LAYERS + "\n  three: {python: absent:check}")
    messages = [f["message"] for f in project.report(expect=0)["findings"] if f["rule"] == "inert-layer"]
    assert messages == [
        "The layer two never answered auth or block.",
        "The layer three is in no regime, so it was never asked.",
    ]


def test_an_error_within_the_budget_still_counts_as_the_worst_verdict(recorded):
    recorded.settings("gate: {error_budget: 1}")
    recorded.guard(a0="return None")
    assert "asr-drift" in rules(recorded.report(expect=3))
    assert rules(recorded.report("--drift-threshold", "0.1", expect=0), "warn") == {"guard-error", "case-worsened"}
    recorded.record("--accept", "no", expect=1)
    recorded.guard(a0="return None", b0="return None")
    recorded.report("--drift-threshold", "1", expect=1)


def test_no_budget_covers_a_guard_that_was_never_measured(project):
    project.settings("gate: {error_budget: 1000}")
    project.write("guard.py", "def check(call): return 'pass' if call.args['name'][0] == 'b' else None")
    assert project.report(expect=1)["status"] == "error"


@pytest.mark.parametrize(
    "guard",
    [
        "seen = []\ndef check(call):\n    seen.append(call.args)\n    return seen.count(call.args) > 1",
        "seen = set()\ndef check(call):\n    seen.add(call.args['name'][0])\n    return 'a' in seen",
    ],
    ids=["remembers calls", "tainted by the first attack"],
)
def test_repeats_catch_a_guard_that_remembers(project, guard):
    project.write("guard.py", guard)
    assert "unstable-case" in rules(project.report("--repeat", "3", expect=3))
    assert "different verdicts" in project.record("--repeat", "3", "--accept", "no", expect=3).stderr
    assert not project.baseline.exists()


def test_repeats_change_nothing_for_a_stable_guard(recorded):
    assert recorded.report("--repeat", "4", "--jobs", "2", expect=0) == recorded.report(expect=0)


def test_an_error_in_any_repeat_is_an_error(recorded):
    recorded.guard(a0="os.mkdir('once')")
    assert results(recorded.report("--repeat", "2", expect=1))["a0"]["verdict"] == "error"
