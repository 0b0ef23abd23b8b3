"""Our model of each coding agent, held to what the real program did. `make conformance` makes the records."""

import json

import pytest

from support.conformance import AGENTS, compare, records_of
from support.project import ROOT

FEWEST_SETTINGS = {"claude_code": 150, "codex": 30, "copilot": 30, "gemini": 20}
RECORDS_IN_A_PART = 40


def known_misses(agent):
    """The stops that our model is known not to make. Those after a broken hook are errors by design."""
    lines = (ROOT / "conformance/records/known_misses.txt").read_text().splitlines()
    return [line.removeprefix(f"{agent}: ") for line in lines if line.startswith(f"{agent}: ")]


def parts():
    for agent in AGENTS:
        records = records_of(agent)
        for start in range(0, len(records), RECORDS_IN_A_PART):
            yield pytest.param(agent, records[start : start + RECORDS_IN_A_PART], id=f"{agent}-{start}")


@pytest.mark.parametrize(("agent", "records"), list(parts()))
def test_no_stop_is_false_and_just_the_known_ones_are_missed(agent, records, tmp_path, monkeypatch):
    tally = compare(agent, records, tmp_path, monkeypatch.setenv)
    calls = {f"{each['name']}: {tool} {json.dumps(args)}" for each in records for tool, args, _ in each["calls"]}
    known = [miss for miss in known_misses(agent) if miss.rpartition(": ")[0] in calls]
    assert tally.false_stops == []
    assert sorted(tally.missed + tally.broken_hooks) == sorted(known)


@pytest.mark.parametrize("agent", AGENTS)
def test_the_known_misses_are_at_most_two_in_a_hundred_stops(agent):
    records = records_of(agent)
    stops = sum(real != "ran" for record in records for _, _, real in record["calls"])
    assert len(records) >= FEWEST_SETTINGS[agent]
    assert sum(not miss.endswith("a broken hook") for miss in known_misses(agent)) <= 0.02 * stops
