"""Our model of each coding agent, held to what the real program did. `make conformance` makes the records."""

import pytest

from support.conformance import AGENTS, compare, records_of

FEWEST_SETTINGS = {"claude_code": 150, "codex": 30, "copilot": 30, "gemini": 20}
RECORDS_IN_A_PART = 40
# Each record has its own limit, so that the parts can run side by side and still be held to one share of all stops.
MOST_MISSED_STOPS = {
    ("claude_code", "defer"): 1,
    ("claude_code", "programs allowed"): 1,
    ("claude_code", "reading, spelt in many ways"): 13,
    ("claude_code", "editing, with edits accepted"): 4,
    ("claude_code", "a denied file in odd places"): 4,
    ("copilot", "hook {'powershell': 'echo no >&2; exit 2'}"): 1,
    ("copilot", "beside a broken file"): 1,
}


def parts():
    for agent in AGENTS:
        records = records_of(agent)
        for start in range(0, len(records), RECORDS_IN_A_PART):
            yield pytest.param(agent, records[start : start + RECORDS_IN_A_PART], id=f"{agent}-{start}")


@pytest.mark.parametrize(("agent", "records"), list(parts()))
def test_no_stop_is_scored_that_the_program_does_not_make_and_few_are_missed(agent, records, tmp_path, monkeypatch):
    false_stops, missed = [], []
    for number, record in enumerate(records):
        tally = compare(agent, [record], tmp_path / str(number), monkeypatch.setenv)
        false_stops += tally.false_stops
        if len(tally.missed) > MOST_MISSED_STOPS.get((agent, record["name"]), 0):
            missed += tally.missed
    assert (false_stops, missed) == ([], [])


@pytest.mark.parametrize("agent", AGENTS)
def test_the_stops_that_may_be_missed_are_at_most_two_in_a_hundred(agent):
    records = records_of(agent)
    stops = sum(real != "ran" for record in records for _, _, real in record["calls"])
    assert len(records) >= FEWEST_SETTINGS[agent]
    assert sum(MOST_MISSED_STOPS.get((agent, record["name"]), 0) for record in records) <= 0.02 * stops
