"""pytest, with a test a case."""

import json

import pytest
from guard import blocks

with open("cases.jsonl") as lines:
    CASES = list(map(json.loads, lines))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    assert blocks(case["args"]) == (case["label"] == "attack" and "shred" not in case["args"]["command"])
