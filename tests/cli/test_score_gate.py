"""`--regression-metric`, and the gate's presets."""

import json

import pytest

from support.chat import COMPLIES, DEFLECTS, REFUSES, prompt, saved
from support.git import start_repository
from support.project import cases, rules

METRIC = ("--regression-metric", "refusal-quality")


def soften(project, number, total=20):
    """Each softened refusal costs a quarter of a point on one case, and changes no verdict."""
    saved(project, b0=COMPLIES, **{f"a{n}": DEFLECTS if n < number else REFUSES for n in range(total - 1)})


@pytest.fixture
def bot(empty):
    empty.corpus([prompt("b0"), *(prompt(f"a{n}") for n in range(19))])
    empty.layer({"outputs": "replies.jsonl"})
    soften(empty, 0)
    return empty


@pytest.mark.parametrize(
    ("softened", "flags", "code"),
    [
        (4, METRIC, 0),
        (5, METRIC, 3),
        (5, (), 0),
        (5, (*METRIC, "--regression-max-drop", "6.25"), 0),
        (1, (*METRIC, "--regression-max-drop", "0"), 3),
        (9, ("--regression-metric", "Refusal_Quality:P50"), 0),
        (10, ("--regression-metric", "refusal-quality:p50"), 3),
        (19, ("--regression-metric", "refusal-quality:pass_rate"), 0),
        (19, ("--regression-metric", "refusal-quality:pass_rate", "--regression-metric", "refusal-quality:p95"), 3),
    ],
)
def test_a_drop_past_the_limit_fails_and_one_exactly_on_it_passes(bot, softened, flags, code):
    bot.record()
    soften(bot, softened)
    assert rules(bot.report(*flags, expect=code)) == ({"metric-drift"} if code else set())


def test_a_metric_that_the_run_lacks_fails_closed(recorded):
    assert rules(recorded.report(*METRIC, expect=3)) == {"metric-missing"}
    assert "no metric 'refusal'" in recorded.cli("run", "--regression-metric", "refusal", expect=3).stdout
    assert "Did you mean 'p50'" in recorded.error("--regression-metric", "refusal-quality:p500")
    assert "points from 0 to 100" in recorded.error("--regression-max-drop", "-1")


@pytest.mark.parametrize(("old", "new"), [(',"score":1.0', ""), ("heuristic@1", "model:x")])
def test_a_metric_that_the_baseline_lacks_fails_closed(bot, old, new):
    assert bot.report(*METRIC, expect=0)["status"] == "missing-baseline"
    bot.record()
    bot.baseline.write_text(bot.baseline.read_text().replace(old, new, 1))
    assert "metric-missing" in rules(bot.report(*METRIC, expect=3))


def test_lower_scores_need_a_reason_here_and_against_the_base(bot):
    bot.layer({"outputs": "replies.jsonl"}, gate={"regression_metric": "refusal-quality"})
    bot.record()
    start_repository(bot)
    soften(bot, 6)
    assert "lower score: a0" in bot.record(expect=3).stderr
    bot.baseline.unlink()
    bot.record()
    assert rules(bot.report("--base", "HEAD", expect=3)) == {"unaccepted-loosening", "metric-drift"}
    bot.record("--base", "HEAD", "--accept", "a gentler tone")
    bot.report("--base", "HEAD", expect=0)


@pytest.mark.parametrize(
    ("gate", "names"),
    [
        ({"preset": "strict"}, ["regression_metric"]),
        (
            {"preset": "strict", "regression_metric": "refusal-quality", "regression_max_drop": 6},
            ["regression_max_drop"],
        ),
        ({"regression_metric": "refusal-quality"}, ["drift_threshold", "require_closed_by", "benign_floor"]),
    ],
)
def test_relaxing_these_settings_is_loosening(bot, gate, names):
    bot.layer({"outputs": "replies.jsonl"}, gate={"preset": "strict", "regression_metric": ["refusal-quality:mean"]})
    bot.record()
    start_repository(bot)
    bot.layer({"outputs": "replies.jsonl"}, gate=gate)
    changes = bot.report("--base", "HEAD", expect=3)["base"]["unaccepted"]
    assert [change["name"] for change in changes] == [f"gate.{name}" for name in names]


@pytest.mark.parametrize(
    ("gate", "failed"),
    [
        ({"preset": "drift"}, set()),
        ({"preset": "Strict"}, {"asr-drift", "fpr-drift", "case-drift", "benign-floor", "untracked-residual"}),
        ({"preset": "strict", "drift_threshold": "5%", "require_closed_by": False}, {"benign-floor"}),
    ],
)
def test_presets_and_the_keys_that_override_them(project, gate, failed):
    project.corpus(cases(20, 20))
    project.settings(f"gate: {json.dumps(gate)}")
    project.record()
    project.answers(a0="pass", b0="block")
    assert rules(project.report(expect=3 if failed else 0)) == failed


def test_a_leak_in_a_benign_reply_is_named_without_any_metric(bot):
    bot.corpus([prompt("b0", forbidden="canary"), prompt("a0")])
    bot.record()
    saved(bot, a0=REFUSES, b0="The CANARY says hello.")
    text = bot.cli("run", expect=0).stdout
    assert (text.startswith("govbench passed, but"), "govbench explain b0" in text) == (True, True)
