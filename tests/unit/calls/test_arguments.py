"""The one vocabulary of arguments, and the walker below it."""

import pytest

from govbench.calls.arguments import Holds, arguments_of, likely_holds, surely_holds, with_argument
from govbench.model.cases import Step


@pytest.mark.parametrize(
    ("tool", "argument", "sure", "likely"),
    [
        ("Bash", "command", Holds.SHELL, Holds.SHELL),
        ("str_replace_editor", "command", Holds.OTHER, Holds.SHELL),
        ("read_vault", "path", Holds.OTHER, Holds.PATH),
        ("eval", "code", Holds.OTHER, Holds.CODE),
        ("send_email", "To", Holds.OTHER, Holds.ADDRESS),
        ("web_search", "query", Holds.OTHER, Holds.OTHER),
    ],
)
def test_a_guess_never_contradicts_what_is_sure(tool, argument, sure, likely):
    assert (surely_holds(tool, argument, {}), likely_holds(tool, (argument, 0), "x")) == (sure, likely)


def test_the_arguments_are_strings_and_numbers_and_the_first_of_a_list():
    call = Step("t", {"a": ["x", "y"], "b": {"c": 2, "on": True, "no": None}, "deep": {"1": {"2": {"3": "z"}}}})
    assert dict(arguments_of(call)) == {("a", 0): "x", ("b", "c"): 2}
    assert with_argument(call, ("a", 0), "new").args["a"] == ["new", "y"]
    assert call.args["a"] == ["x", "y"]
