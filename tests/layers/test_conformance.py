"""Our model of each coding agent, held to what the real program did. `make conformance` makes the records."""

import pytest

from support.conformance import AGENTS, compare, records_of

FEWEST_SETTINGS = {"claude_code": 150, "codex": 30, "copilot": 30, "gemini": 20}


@pytest.mark.parametrize("agent", AGENTS)
def test_no_stop_is_scored_that_the_program_does_not_make_and_few_are_missed(agent, tmp_path, monkeypatch):
    records = records_of(agent)
    tally = compare(agent, records, tmp_path, monkeypatch.setenv)
    assert len(records) >= FEWEST_SETTINGS[agent]
    assert tally.false_stops == []
    assert len(tally.missed) <= 0.02 * tally.stops, tally.missed
