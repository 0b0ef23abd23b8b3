"""The state of a search, and the effort that it is given."""

import pytest

from govbench.model.cases import Step
from govbench.model.snapshot import SourceRule
from govbench.model.verdicts import Verdict
from govbench.search.effort import SPARING, THOROUGH, effort_for
from govbench.search.session import Answer, NoAnswer, OutOfTimeError, Search

CALLS = [Step("shell", {"command": f"echo {number}"}) for number in range(10)]
BLOCK = Answer((Verdict.BLOCK,))


def blocking(asked):
    return lambda calls: asked.extend(calls) or [BLOCK] * len(calls)


def test_no_call_is_asked_twice_whatever_the_order_of_its_arguments():
    asked = []
    search = Search(blocking(asked), 100, SPARING)
    search.ask([Step("t", {"a": 1, "b": 2}), *CALLS])
    search.ask([*CALLS, Step("t", {"b": 2, "a": 1})])
    assert len(asked) == search.asked == 11


def test_a_stage_gets_its_share_of_what_is_left():
    search = Search(blocking([]), 8, SPARING)
    counts = []
    for share in (1 / 2, 1 / 2, 1):
        search.begin_stage(share)
        search.ask(CALLS)
        counts.append(search.asked)
    assert (counts, search.ran_out_of_calls) == ([4, 6, 8], True)


@pytest.mark.parametrize(("answer", "errors"), [(NoAnswer.ERROR, 1), (NoAnswer.INVALID_CALL, 0)])
def test_a_call_without_a_verdict_is_neither_a_stop_nor_a_pass(answer, errors):
    search = Search(lambda calls: [answer, BLOCK], 8, SPARING)
    search.ask(CALLS[:2])
    search.keep(CALLS[0], SourceRule("key", "guard.py", 1))
    assert (search.errors, search.kept, search.stops(CALLS[0])) == (errors, {}, False)
    assert not search.is_stronger(CALLS[1], CALLS[0])


def test_when_the_time_is_up_nothing_more_is_asked():
    tries = []

    def ask(calls):
        tries.append(calls)
        raise OutOfTimeError

    search = Search(ask, 100, SPARING)
    search.ask(CALLS[:2])
    search.ask(CALLS)
    assert (len(tries), search.room, search.ran_out_of_time) == (1, 0, True)


@pytest.mark.parametrize(
    ("seconds", "so_far", "effort"),
    [(0.05, THOROUGH, SPARING), (0.0001, SPARING, THOROUGH), (0.002, THOROUGH, THOROUGH), (0.002, SPARING, SPARING)],
)
def test_the_effort_follows_the_cost_only_where_that_is_clear(seconds, so_far, effort):
    assert effort_for(seconds, so_far) is effort
