"""Errors on stderr."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from govbench.model.escape import plain
from govbench.system.console import log_wrapped
from support.github import commands_in


def test_a_long_error_breaks_between_sentences_and_keeps_a_path_and_a_command_whole(capsys):
    path, command = "folder/" * 20 + "file", "govbench baseline" + " --corpus cases.json" * 8
    log_wrapped(f"{'Something is wrong, ' * 5}sadly. It is wrong in {path} too. To mend it, run: {command}")
    first, *others = capsys.readouterr().err.splitlines()
    assert first.endswith("sadly.")
    assert others == ["  It is wrong in", f"  {path}", "  too. To mend it, run:", f"  {command}"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["word", "End.", "x" * 50, "::error::boom", "##[error]", "\n"]), max_size=40))
def test_every_line_fits_and_none_is_a_command_to_the_runner(capsys, words):
    log_wrapped(" ".join(words))
    log = capsys.readouterr().err
    assert (commands_in(log), [line for line in log.splitlines() if len(line) > 120]) == ([], [])
    assert log.replace("\\::", "::").split() == plain(" ".join(words)).split()
