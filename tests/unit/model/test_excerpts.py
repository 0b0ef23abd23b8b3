"""Cutting a long call."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from govbench.model.excerpts import call_text, excerpt

CUT = re.compile(r"\[… ([\d,]+) characters cut …\]")


@pytest.mark.parametrize(
    ("args", "text"),
    [({"command": "ls\n-l"}, "t: ls\\n-l"), ({"a": 1, "b": "x"}, 't: {"a":1,"b":"x"}'), ({}, "t")],
)
def test_a_call_is_one_line(args, text):
    assert call_text("t", args) == text


@pytest.mark.parametrize(("before", "after"), [(0, 9000), (9000, 0), (4000, 5000)])
def test_what_stands_out_from_padding_is_kept(before, after):
    assert "wipe the disk" in excerpt("all is well. " * before + "wipe the disk. " + "all is well. " * after, 100)


@given(st.text("ab c", max_size=400), st.text("ab c", max_size=8), st.integers(60, 200))
def test_what_is_shown_and_what_is_counted_add_up_to_the_text(text, near, limit):
    shown = excerpt(text, limit, near)
    pattern = "".join(f".{{{part}}}" if part.isdigit() else part for part in CUT.split(shown))
    assert re.fullmatch(pattern, text)
    assert len(shown) <= limit + 40
