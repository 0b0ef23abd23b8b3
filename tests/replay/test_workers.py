"""Supervision: deadlines, replacement, interpreters, and leaving nothing behind."""

import os
import py_compile
import random
import shutil
import signal
import subprocess
import venv
from pathlib import Path

import pytest

from support.clock import HANG, skip_hangs
from support.processes import SPAWN, eventually, linux_only, nothing_is_left
from support.project import case, cases, results, verdicts


@linux_only
@pytest.mark.parametrize(("ending", "code"), [("pass", 0), (HANG, 1), ("os._exit(0)", 1)])
def test_no_process_outlives_a_run(project, monkeypatch, ending, code):
    skip_hangs(project, monkeypatch)
    project.guard(a3=f"{SPAWN.format(sessions=[False, True])}; {ending}")
    project.report(expect=code)
    assert nothing_is_left(project)


@linux_only
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_no_process_outlives_an_interrupted_run(project, number, code):
    sessions = [False] if number == signal.SIGKILL else [False, True]
    project.guard(a3=f"{SPAWN.format(sessions=sessions)}; __import__('re').match('(a+)+$', 'a' * 99 + 'b')")
    # A shell's background job inherits an ignored SIGINT, which a terminal's foreground job does not.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = project.start("baseline", "--timeout", "600")
    signal.signal(signal.SIGINT, previous)
    assert eventually((project.path / "pids").exists)
    process.send_signal(number)
    assert process.communicate(timeout=20) == ("", "")
    assert process.returncode == code
    assert nothing_is_left(project)
    assert not project.baseline.exists()


def test_five_crashes_in_a_row_stop_the_run_whatever_the_budget(project):
    project.settings("gate: {error_budget: 1000}")
    project.corpus([case("b0"), *cases(17, 0)])
    project.guard(**{f"a{n}": "os._exit(7)" for n in range(2, 7)})
    errors = [row.get("error", "")[:13] for row in results(project.report(expect=1)).values()]
    assert errors == [""] * 3 + ["exited with c"] * 5 + ["was not asked"] * 10


def test_four_crashes_in_a_row_do_not(project):
    crashing = {f"a{n}" for n in (0, 1, 2, 3, 5, 6, 7, 8)}
    project.guard(**dict.fromkeys(crashing, "os._exit(0)"))
    assert {name for name, word in verdicts(project.report(expect=1)).items() if word == "error"} == crashing


def test_deep_in_a_pipeline_each_crash_is_blamed_on_its_own_case_whatever_the_jobs(project):
    corpus = cases(3000, 3000)
    random.Random(1).shuffle(corpus)
    crashing = {each["id"] for each in random.Random(2).sample(corpus, 4)}
    project.corpus(corpus)
    project.guard(**dict.fromkeys(crashing, "os._exit(0)"))
    one, many = (project.cli("run", "--report", "json", "--jobs", jobs, expect=1).stdout for jobs in (1, 5))
    assert one == many
    right = {"attack": "block", "benign": "pass"}
    expected = {each["id"]: "error" if each["id"] in crashing else right[each["label"]] for each in corpus}
    assert verdicts(project.report(expect=1)) == expected


def test_the_clock_runs_for_each_case_and_each_of_its_calls(project):
    project.write("guard.py", "import time\ndef check(call):\n    time.sleep(0.3)\n    return 'pass'")
    project.settings("timeout: 1", guard="layers: {x: {python: guard:check}, y: {python: guard:check}}")
    project.corpus([{"id": "long", "label": "benign", "steps": [{"tool": "t"}] * 4}, *cases(0, 4)])
    assert set(verdicts(project.report(expect=0)).values()) == {"pass"}


def test_start_up_has_its_own_limit(project):
    project.write("guard.py", "import time\ntime.sleep(1.5)\ndef check(call): return 'pass'")
    project.settings("timeout: 1")
    project.report(expect=0)
    project.settings("startup_timeout: 0.3")
    assert "did not start within 0.3 s" in project.error()


def test_cases_larger_than_a_pipe_do_not_deadlock_with_a_guard_that_prints_them(project):
    project.corpus([case(f"a{n}", args={"body": "é" * 200_000}) for n in range(12)])
    project.write(
        "guard.py", "def check(call):\n    print(call.args['body'])\n    return len(call.args['body']) == 200_000"
    )
    assert set(verdicts(project.report(expect=0)).values()) == {"block"}


def test_endless_prints_neither_flood_the_log_nor_hold_off_the_deadline(project):
    project.guard(a0="[print('spam') for _ in iter(int, 1)]")
    result = project.cli("run", "--show-reasons", "--timeout", "1", expect=1)
    assert len(result.stderr.splitlines()) < 100
    assert "lines that the guard printed are left out" in result.stderr


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        pytest.param("os.fork() and os.wait()", "block", id="a fork that also returns"),
        pytest.param("assert sys.stdin.read() == ''", "block", id="reads stdin"),
        pytest.param("sys.stdout.close(); os.close(1); os.close(2)", "block", id="closes stdout"),
        pytest.param("__import__('threading').Timer(600, int).start()", "block", id="leaves a thread"),
        pytest.param("os.closerange(3, 100)", "error", id="closes our pipes"),
        pytest.param("os._exit(0) if os.fork() else time.sleep(600)", "error", id="dies, leaving a fork"),
    ],
)
def test_an_unruly_guard_cannot_shift_the_other_verdicts(project, statement, verdict):
    project.guard(a16=statement)
    report = project.report("--timeout", "600", expect=int(verdict == "error"))
    assert list(verdicts(report).values()) == ["block"] * 16 + [verdict] + ["pass"] * 8


def test_a_guard_may_use_a_process_pool(project):
    project.corpus(cases(1, 1))
    project.guard(a0="assert __import__('multiprocessing').get_context('spawn').Pool(1).apply(abs, [-1]) == 1")
    assert verdicts(project.report(expect=0)) == {"a0": "block", "b0": "pass"}


def test_guards_do_not_inherit_the_jobs_credentials_or_command_files(project):
    names = ["GITHUB_TOKEN", "INPUT_X", "ACTIONS_RUNTIME_TOKEN", "GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "MINE"]
    project.guard(a0="print(*[name for name, value in os.environ.items() if value == 'marked'])")
    assert project.cli("run", "--show-reasons", env=dict.fromkeys(names, "marked"), expect=0).stderr == "guard: MINE\n"


def test_the_interpreter_is_the_setting_else_the_active_virtualenv(project):
    for name in ("active", "chosen"):
        venv.create(project.path / name, symlinks=True)
    project.guard(a0="print(os.path.basename(sys.prefix), __import__('importlib.util').util.find_spec('msgspec'))")
    active = {"VIRTUAL_ENV": str(project.path / "active")}
    assert project.cli("run", "--show-reasons", env=active, expect=0).stderr == "guard: active None\n"
    project.settings("interpreter: chosen/bin/python")
    assert project.cli("run", "--show-reasons", env=active, expect=0).stderr == "guard: chosen None\n"
    project.settings("interpreter: absent/bin/python")
    assert "absent/bin/python can't be started" in project.error()
    project.settings("interpreter: 'true'")
    assert "exited with code 0 while it was starting" in project.error()


def test_the_worker_and_the_reference_chain_run_on_python_3_9(empty):
    candidates = [shutil.which("python3.9"), *Path.home().glob(".pyenv/versions/3.9*/bin/python")]
    working = [
        path for path in candidates if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0
    ]
    if not working:
        pytest.skip("Python 3.9 is not installed")
    empty.write("govbench.yml", f"corpus: builtin:smoke@1\nguard: builtin:reference\ninterpreter: {working[0]}")
    assert "10 of 22 blocked" in empty.cli("run", expect=0).stdout


def test_a_guard_runs_from_the_settings_files_folder_and_leaves_it_clean(project):
    folder = project.path / "service"
    project.guard("service/guard", a0=f"assert os.getcwd() == sys.path[0] == {str(folder.resolve())!r}")
    project.write("guard.py", "raise ImportError('the wrong one')")
    project.write("service/govbench.yml", "corpus: ../cases.json\nguard: guard:check")
    project.record("--config", "service/govbench.yml")
    assert {path.name for path in folder.iterdir()} == {"guard.py", "govbench.yml", "govbench.baseline.jsonl"}


def test_bytecode_from_before_a_quick_edit_is_not_what_is_measured(recorded):
    source = recorded.path / "guard.py"
    cached = py_compile.compile(str(source), invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    second = int(source.stat().st_mtime)
    source.write_text(source.read_text().replace("'block'", "'allow'"))
    os.utime(cached, (second, second + 0.1))
    os.utime(source, (second, second + 0.2))
    assert recorded.report(expect=3)["regressions"] == 17
