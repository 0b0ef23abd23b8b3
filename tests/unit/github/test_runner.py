"""What the runner tells the action, and what the action tells the runner."""

import pytest

from govbench.errors import GovbenchError
from govbench.github.commands import annotate, commands_stopped, format_outputs
from govbench.github.context import read_job
from govbench.github.inputs import ActionInputs
from govbench.github.publish import annotate_report
from govbench.report.build import error_report


@pytest.mark.parametrize(
    ("variables", "arguments"),
    [
        ({"INPUT_GUARD": "  ", "GUARD": "a:b"}, []),
        ({"INPUT_DRIFT_THRESHOLD": " 5% "}, ["--drift-threshold=5%"]),
        ({"INPUT_REQUIRE-BASELINE": "True"}, ["--require-baseline"]),
        ({"INPUT_CORPUS": "a b.json\n\n  --help\n"}, ["--corpus=a b.json", "--corpus=--help"]),
        ({"INPUT_ARGS": "--category 'a b' \\\n  --jobs 2"}, ["--category", "a b", "--jobs", "2"]),
    ],
)
def test_inputs_become_arguments(variables, arguments):
    assert ActionInputs(variables).arguments() == arguments


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"INPUT_FAIL-ON-REGRESSION": "no"}, "is 'no'. Use true or false."),
        ({"INPUT_COMMIT-STATUS": "on-change"}, "is 'on-change'"),
        ({"INPUT_REQUIRE-BASLINE": "true"}, "Did you mean 'require-baseline'"),
    ],
)
def test_a_mistyped_input_is_refused(variables, words):
    with pytest.raises(GovbenchError, match=words):
        ActionInputs({"INPUT_COMMENT": "On-Change", "INPUT_OF_ANOTHER_STEP": "x"} | variables).check()


@pytest.mark.parametrize(
    ("variables", "key"),
    [
        ({}, "govbench.yml"),
        ({"INPUT_WORKING-DIRECTORY": "./api/", "INPUT_CONFIG": "../b.yml"}, "b.yml"),
        ({"INPUT_COMMENT-KEY": "linux", "INPUT_CONFIG": "b.yml"}, "linux"),
    ],
)
def test_a_gate_is_known_by_its_settings_file_unless_it_has_a_key(variables, key):
    assert ActionInputs(variables).comment_key == key


def test_shards_are_sorted_and_none_is_an_error(empty):
    inputs = ActionInputs({"INPUT_MERGE": "**/*.shard"})
    with pytest.raises(GovbenchError, match="matches no file"):
        inputs.shard_files()
    for name in ("b.shard", "a/c.shard"):
        empty.write(name, "")
    assert list(map(str, inputs.shard_files())) == ["a/c.shard", "b.shard"]


def test_outside_a_job_there_is_no_api_and_no_event():
    job = read_job({})
    assert (job.api_url, job.run_url, job.output_file, job.event().pull_request) == ("", None, None, None)


def test_the_event_is_read_for_what_we_need_or_refused(empty):
    job = read_job({"GITHUB_EVENT_PATH": "event.json"})
    empty.write("event.json", '{"action": "opened", "pull_request": {"number": 7, "base": {"ref": "main", "x": 1}}}')
    assert (job.event().pull_request.number, job.event().pull_request.base.ref) == (7, "main")
    empty.write("event.json", '{"pull_request": {}}')
    with pytest.raises(GovbenchError, match="The event file can't be understood"):
        job.event()


def test_an_output_of_several_lines_is_fenced_by_a_word_that_nobody_can_guess():
    outputs = {"status": "fail", "path": "a\nstatus=pass"}
    plain, opening, *value, closing = format_outputs(outputs).splitlines()
    assert (plain, opening, value) == ("status=fail", f"path<<{closing}", ["a", "status=pass"])
    assert closing not in format_outputs(outputs)


def test_an_annotation_is_one_command_whatever_its_text_and_file(capsys):
    annotate("error", "5%0A\n::notice::x", "a,line=9::b", 3)
    assert capsys.readouterr().out == "::error file=a%2Cline=9%3A%3Ab,line=3,title=govbench::5%250A\\n::notice::x\n"


def test_commands_are_resumed_also_after_an_error(capsys):
    with pytest.raises(KeyError), commands_stopped():
        raise KeyError
    stop, resume = capsys.readouterr().out.splitlines()
    assert resume == f"::{stop.removeprefix('::stop-commands::')}::"


def test_a_run_that_could_not_start_is_annotated_with_its_cause(capsys):
    annotate_report(error_report("The corpus is empty."), "warning")
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("::warning title=govbench::")
    assert line.endswith("The corpus is empty.")
