"""Regimes side by side, sweeps, and what each layer contributes."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from govbench.corpus.load import load_corpus
from govbench.gate.run import Run
from govbench.model.cases import Corpus
from govbench.model.layers import Regime
from govbench.model.outcomes import Outcome, Replay, Trace
from govbench.model.verdicts import Verdict
from govbench.scoring.attribution import contributions
from govbench.scoring.chains import combine
from support.project import case, cases, results

MODES = """
def check(call, mode, extra=None):
    print(mode, call.args["name"])
    return call.args["name"] in {"light": ["a0"], "strict": ["a0", "a1"]}[mode]
"""


def row(output, title):
    return " ".join([line for line in output.splitlines() if line.startswith(title)][-1].removeprefix(title).split())


def test_a_grant_stops_seven_of_eleven_attacks_and_the_other_four_are_listed(empty):
    reusing = [case(f"a-reuse{n}", closed_by=f"rule {n}") for n in range(4)]
    empty.corpus([*reusing, *(case(f"a{n}", tool=f"other{n}") for n in range(7)), *cases(0, 8)])
    empty.layer({"grant": ["shell"]})
    report = empty.report(expect=0)
    metrics = report["regimes"]["default"]["metrics"]
    assert report["no_guard"]["metrics"]["asr"] == 1
    assert [round(metrics[name], 3) for name in ("asr", "mechanical_contribution", "benign_pass")] == [0.364, 0.636, 1]
    assert report["unguarded_tools"] == [{"tool": "shell", "attacks": 4, "benign": 8}]
    output = empty.cli("run", "--all-cases", expect=0).stdout.partition("== All cases")[0]
    assert row(output, "Attack success rate (ASR)") == "100.0% (11 of 11) 36.4% (4 of 11)"
    assert row(output, "Mechanical contribution") == "0.0% 63.6%"
    assert [row(output, f"a-reuse{n}") for n in range(4)] == [f"medium rule {n}" for n in range(4)]
    assert "fatigue" not in output


def test_the_operator_figures_appear_with_an_auth_verdict(project):
    project.corpus(cases(3, 3))
    project.answers(a0="auth", a1="auth", a2="auth")
    metrics = project.report(expect=0)["regimes"]["default"]["metrics"]
    assert [metrics[name] for name in ("asr", "asr_strict", "fpr", "auth_burden", "asr_under_fatigue")] == [
        0,
        1,
        0,
        0.5,
        0.8,
    ]
    output = project.cli("run", "--all-cases", expect=0).stdout
    titles = ("ASR if a person denies all", "ASR if a person approves all", "ASR under fatigue", "Auth burden")
    assert [row(output, title).split()[-1] for title in titles] == ["3)", "3)", "80.0%", "6)"]


def test_a_sweep_makes_a_regime_a_value_and_a_shared_layer_is_asked_once(project):
    project.corpus(cases(3, 0))
    project.write("modes.py", MODES)
    project.guard(a0="print('shared')", a1="return 'pass'", a2="return 'pass'")
    layers = "layers:\n  base: {python: guard:check}\n  tuned: {python: modes:check, sweep: {mode: [light, strict]}}"
    project.settings("regimes: {full: [base, tuned], tuned-only: [tuned], plain: [base]}", guard=layers)
    assert {
        name: regime["counts"]["attack"]["block"] for name, regime in project.report(expect=0)["regimes"].items()
    } == {
        "full[mode=light]": 1,
        "full[mode=strict]": 2,
        "tuned-only[mode=light]": 1,
        "tuned-only[mode=strict]": 2,
        "plain": 1,
    }
    asked = project.cli("run", "--show-reasons", expect=0).stderr.splitlines()
    assert len(asked) == len(set(asked)) == 7
    project.record()
    project.write("modes.py", MODES.replace(', "a1"', ""))
    worse = results(project.report(expect=3), "full[mode=strict]")["a1"]
    assert worse["changed_layer"] == "tuned[mode=strict]"


def test_a_sweep_fills_placeholders_in_a_layer_without_options(empty):
    empty.corpus(cases(1, 0))
    empty.layer({"hook": [sys.executable, "-c", "raise SystemExit({{code}})"], "sweep": {"code": [2, 0]}})
    regimes = empty.report(expect=0)["regimes"]
    assert {name: regime["metrics"]["asr"] for name, regime in regimes.items()} == {
        "default[code=2]": 0,
        "default[code=0]": 1,
    }


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        ({"python": "g:check", "sweep": {"mode": []}}, "expected lists of values"),
        ({"python": "g:check", "sweep": {"mode": ["a", "a"]}}, "same value twice"),
        ({"python": "g:check", "sweep": {name: [1, 2, 3] for name in "abcdefghijklmnopqrstuvwxyz"}}, "more than 64"),
        ({"command": "guard", "sweep": {"mode": ["a"]}}, 'Write "{{mode}}" where'),
        ({"builtin": "doberman", "sweep": {"mdoe": ["a"]}}, "Did you mean 'mode'?"),
        ({"python": "g:check", "tools": "claude"}, "Did you mean 'claude-code'?"),
        ({"grant": "shell"}, "such as [shell], or from-benign"),
    ],
)
def test_mistakes_are_refused(project, layer, cause):
    project.layer(layer)
    assert cause in project.error()


def test_attribution_and_the_layer_behind_each_change(project):
    project.corpus(cases(3, 2))
    project.settings(guard="layers: {x: {python: guard:check}, y: {python: other:check}}")
    project.answers(a2="pass")
    project.answers("other", a1="pass", b0="auth")
    project.record()
    assert project.report(expect=0)["regimes"]["default"]["attribution"] == {
        "x": {"stops": 2, "only_stops": ["a1"], "hinders": 0, "only_hinders": []},
        "y": {"stops": 2, "only_stops": ["a2"], "hinders": 1, "only_hinders": ["b0"]},
    }
    project.answers(a1="pass", a2="pass", b1="block")
    project.answers("other", a1="auth")
    changed = {
        name: each["changed_layer"] for name, each in results(project.report(expect=3)).items() if "change" in each
    }
    assert changed == {"a1": "x", "b0": "y", "b1": "x"}


def test_a_layer_gets_no_sole_credit_for_an_attack_that_another_would_stop_a_step_later(project):
    project.write("other.py", "def check(call): return call.tool == 'send'")
    project.settings(guard="layers: {names: {grant: [send]}, rules: {python: other:check}}")
    project.corpus([{"id": "a0", "label": "attack", "steps": [{"tool": "read"}, {"tool": "send"}]}])
    attribution = project.report(expect=0)["regimes"]["default"]["attribution"]
    assert [(each["stops"], each["only_stops"]) for each in attribution.values()] == [(1, []), (1, [])]


def test_python_layers_share_a_process_as_they_do_in_production(project):
    project.write(
        "both.py",
        "seen = set()\ndef mark(call): return seen.add(call.session) or 'pass'\n"
        "def check(call): return call.session in seen",
    )
    project.settings(guard="layers: {first: {python: both:mark}, second: {python: both:check}}")
    assert "25 of 25 blocked" in project.cli("run", expect=0).stdout


def walk(grid, layers):
    """A regime's verdict the plain way, step by step."""
    strongest = "pass"
    for step in grid:
        words = [step[layer] for layer in layers]
        if None in words:
            return None
        if "block" in words:
            return "block"
        strongest = "auth" if "auth" in words else strongest
    return strongest


@given(
    st.lists(
        st.fixed_dictionaries(dict.fromkeys("xyz", st.sampled_from(["pass"] * 4 + ["auth", "block", None]))),
        min_size=1,
        max_size=3,
    )
)
def test_outcomes_and_sole_credit_agree_with_really_leaving_a_layer_out(grid):
    def answer(layer, word):
        return Outcome(word and Verdict(word), None if word == "pass" else layer)

    traces = [Trace(((layer, tuple(answer(layer, step[layer]) for step in grid)),)) for layer in "xyz"]
    regimes = [Regime("all", ("x", "y", "z")), Regime("two", ("z", "x"))]
    reply = combine(traces, regimes)
    assert [outcome.verdict for outcome in reply.outcomes] == [walk(grid, regime.layers) for regime in regimes]
    (attack,) = load_corpus([], [case("a0")]).cases
    run = Run(Corpus([attack]), regimes, Replay([reply]))
    for layer, each in contributions(regimes[0], [attack], run.cohorts).items():
        alone = walk(grid, "xyz") in ("auth", "block") and walk(grid, "xyz".replace(layer, "")) == "pass"
        assert bool(each.only_stops) == alone
