"""Figures in sentences."""

import pytest

from govbench.model.wording import points_between


@pytest.mark.parametrize(
    ("before", "now", "words"),
    [
        (0.83449, 0.85451, "2.1 points"),
        (7 / 12, 8 / 12, "8.4 points"),
        (0.51, 0.5, "1 point"),
        (0.5, 0.5002, "0.02 points"),
    ],
)
def test_a_change_agrees_with_the_rounded_figures_beside_it(before, now, words):
    assert points_between(before, now) == words
