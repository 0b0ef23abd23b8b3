"""What a CI log shows of a long run."""

import time

import pytest

from govbench.system.progress import show_progress, time_left


@pytest.mark.parametrize(
    ("seconds", "done", "remaining", "words"),
    [
        (10, 1, 4, ", about 40 s left"),
        (10, 1000, 1, ", about 1 s left"),
        (10, 1, 30, ", about 5 min left"),
        (60, 1, 125, ", about 2 h 5 min left"),
        (10, 0, 5, ""),
        (10, 5, 0, ""),
    ],
)
def test_the_time_left_goes_by_the_pace_so_far(seconds, done, remaining, words):
    assert time_left(seconds, done, remaining) == words


def test_a_slow_start_does_not_count_towards_the_time_left(monkeypatch, capsys):
    now = 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    with show_progress("guard", 100, "cases") as update:
        for now, done in [(5, 0), (10, 0), (30, 1), (40, 21), (41, 23)]:  # noqa: B007  (the clock reads it)
            update(done)
    assert capsys.readouterr().err.splitlines() == [
        "govbench: guard: 0 of 100 cases after 10 s",
        "govbench: guard: 21 of 100 cases after 40 s, about 40 s left",
    ]
