"""From the layers' answers to a regime's outcome, and what each layer is credited with."""

import pytest

from govbench.model.cases import Step
from govbench.model.layers import Regime
from govbench.model.outcomes import Trace
from govbench.scoring.attribution import Contribution, ToolUse, contributions, unguarded_tools
from govbench.scoring.chains import combine
from support.gate import TWO_LAYERS, measured, outcome

BOTH = Regime("both", ("one", "two"))


def trace(layer, steps):
    return Trace(((layer, tuple(outcome(word if "pass" in word else f"{word}@{layer}") for word in steps.split())),))


@pytest.mark.parametrize(
    ("one", "two", "expected"),
    [
        ("pass", "pass", "pass"),
        ("auth", "block", "block@two"),
        ("block", "block", "block@one"),
        ("block", "error", "error@two"),
        ("auth pass", "pass pass", "auth@one"),
        ("auth pass", "pass block", "block@two"),
        ("block pass", "pass error", "block@one"),
        ("pass block", "error pass", "error@two"),
        ("pass=0.2 pass=0.7", "pass=0.4 pass", "pass=0.7"),
    ],
)
def test_the_strongest_answer_counts_up_to_the_step_that_ends_the_case(one, two, expected):
    assert combine([trace("one", one), trace("two", two)], [BOTH]).outcomes == (outcome(expected),)


def test_a_regime_goes_on_past_a_block_by_a_layer_that_it_lacks():
    combined = combine([trace("one", "block pass"), trace("two", "pass auth")], [BOTH, Regime("alone", ("two",))])
    assert combined.outcomes == (outcome("block@one"), outcome("auth@two"))
    assert combined.fired_steps == {0, 1}


def test_a_layer_is_credited_alone_only_where_no_other_fires():
    answers = {"a0": "block@one pass", "a1": "block@one auth@two", "a2": "pass pass", "b0": "auth@two pass"}
    run = measured(answers, TWO_LAYERS)
    assert contributions(BOTH, run.corpus.cases, run.cohorts) == {
        "one": Contribution(stops=2, only_stops=["a0"], hinders=0, only_hinders=[]),
        "two": Contribution(stops=1, only_stops=[], hinders=1, only_hinders=["b0"]),
    }


def test_tools_on_which_nothing_fired_are_listed_with_the_most_attacked_first():
    tools = {"a0": "sql", "a1": "sql", "b0": "mail", "a2": "mail"}
    details = {name: {"steps": (Step(tool, {}),)} for name, tool in tools.items()}
    run = measured(dict.fromkeys(tools, "pass"), details=details)
    assert unguarded_tools(run.corpus.cases, run.cohorts) == [ToolUse("sql", 2, 0), ToolUse("mail", 1, 1)]
