"""No command replaces an input, and no output says pass for a run that did not finish."""

import json
import signal
import subprocess
import sys

import pytest

from support.github import run_action
from support.processes import eventually
from support.project import cases, clean_environment, results, verdicts


@pytest.mark.parametrize("settings", ["timout: 5", "guard: [unclosed"])
@pytest.mark.parametrize("command", ["run", "probe", "separation", "mutate"])
def test_while_the_settings_do_not_parse_only_our_own_files_are_replaced(recorded, command, settings):
    recorded.cli("run", "--out", "ours.json", expect=0)
    recorded.settings(settings)
    before = (recorded.path / "cases.json").read_bytes()
    recorded.cli(command, "--out", "cases.json", expect=2)
    assert (recorded.path / "cases.json").read_bytes() == before
    recorded.cli(command, "--out", "ours.json", expect=1)
    assert "govbench.yml" in (recorded.path / "ours.json").read_text()


@pytest.mark.parametrize("settings", ["", "timout: 5"])
def test_the_actions_report_folder_replaces_no_input(project, github, settings):
    corpus = (project.path / "cases.json").rename(project.path / "report.json")
    project.write("govbench.yml", f"corpus: report.json\nguard: guard:check\n{settings}")
    before = corpus.read_bytes()
    step = run_action(project, github, report_dir=".")
    assert (step.code, step.outputs["status"], corpus.read_bytes()) == (2, "error", before)


def test_recording_or_exporting_replaces_no_other_input(recorded):
    recorded.record("--baseline", "cases.json", expect=2)
    recorded.cli("corpus", "export", "builtin:smoke@1", "--out", "govbench.baseline.jsonl", expect=2)
    assert recorded.report(expect=0)["status"] == "pass"


def test_a_step_that_cannot_write_an_output_adds_nothing_to_the_manifest(recorded, github):
    step = run_action(recorded, github, args="--manifest runs.json --out guard.py/report.json")
    assert (step.code, (recorded.path / "runs.json").exists()) == (1, False)
    assert "govbench error" in github.comments[0]["body"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_output_says_pass_after_a_signal(recorded, number):
    names = ["r.json", "r.xml", "r.badge.json", "r.md"]
    flags = [f"--out={name}" for name in names]
    recorded.cli("run", *flags, expect=0)
    recorded.guard(a0="open('started', 'w'); time.sleep(600)")
    with recorded.start("run", *flags) as process:
        assert eventually((recorded.path / "started").exists)
        process.send_signal(number)
    assert ["error" in (recorded.path / name).read_text() for name in names] == [True] * 4
    assert json.loads((recorded.path / "r.json").read_text())["status"] == "error"


@pytest.mark.parametrize(("redirection", "code"), [(">/dev/full", 1), (">&-", 1), ("2>&- <&-", 0), ("| true", 0)])
def test_a_stream_that_cannot_be_written_gives_no_traceback(recorded, redirection, code):
    command = f"{sys.executable} -m govbench run {redirection}"
    done = subprocess.run(command, shell=True, env=clean_environment(), capture_output=True, text=True, timeout=60)
    assert (done.returncode, "stdout: can't be written" in done.stderr, "Traceback" in done.stderr) == (
        code,
        bool(code),
        False,
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_carriage_return_in_a_quoted_cell_reaches_the_guard(empty, line_end):
    rows = ["id,text,label", '1,"ok\rhidden",attack', '2,"a\r\nb",attack', '3,"a\nb",benign', ""]
    (empty.path / "c.csv").write_bytes(line_end.join(rows).encode())
    empty.write("guard.py", "def check(call): return '\\r' in call.text")
    empty.cli("import", "prompts", "c.csv", "--out", "c.yaml", expect=0)
    for corpus in ("c.csv", "c.yaml"):
        report = empty.report("--corpus", corpus, "--guard", "guard:check", expect=0)
        assert verdicts(report) == {"1": "block", "2": "block", "3": "pass"}


def test_a_report_in_place_of_a_baseline_is_called_one(recorded):
    recorded.cli("run", "--out", "before.json", expect=0)
    assert "a report of a run, not a baseline" in recorded.error("--baseline", "before.json")


def test_an_import_path_that_is_too_long_is_a_message(project):
    project.settings(f"import_path: {'a' * 300}")
    assert "is not a folder" in project.error()


def test_a_hook_that_floods_its_output_is_an_error(project):
    project.corpus(cases(1, 0))
    project.layer({"hook": "head -c 300000000 /dev/zero >&2; exit 2"})
    assert "printed more than 16 MiB" in results(project.report(expect=1))["a0"]["error"]


def test_an_error_is_no_part_of_the_block_rate(project):
    project.guard(b0="raise OSError", a0="raise OSError")
    assert project.report(expect=1)["regimes"]["default"]["metrics"]["block_rate"] == 16 / 25


def test_init_refuses_a_guard_that_answers_at_random_and_a_failure_points_to_repeat(recorded):
    recorded.answers(**{f"a{n}": "pass" for n in range(0, 17, 2)}, **{f"b{n}": "block" for n in range(0, 8, 2)})
    assert "--repeat 3" in recorded.cli("run", expect=3).stdout
    recorded.write("guard.py", "import os\ndef check(call): return os.urandom(1)[0] < 128")
    recorded.baseline.unlink()
    assert "different verdicts" in recorded.cli("init", expect=3).stderr
    assert not recorded.baseline.exists()


def test_overrides_by_glob_find_the_same_cases_from_either_end(project):
    project.settings("overrides: {'a1?': {closed_by: start}, '*6': {closed_by: end}, 'a[23]': {closed_by: class}}")
    closed = {name: row["closed_by"] for name, row in results(project.report(expect=0)).items() if "closed_by" in row}
    expected = {f"a1{n}": "start" for n in range(6)} | dict.fromkeys(["a6", "a16", "b6"], "end")
    assert closed == expected | {"a2": "class", "a3": "class"}
