"""Forked hooks and remembered answers: the same verdicts as from real processes, for less."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

from govbench.guards.agents.hook_command import UnsureError, launch_of, python_program
from govbench.guards.agents.hook_process import capture
from govbench.guards.agents.paused_hook import PausedHook
from support.project import verdicts

PYTHON = os.environ.get("HOOK_PYTHON", sys.executable)
# Each line is a call. The hook runs it, as our own test code.
ENDINGS = r"""
pass
sys.exit(2)
raise SystemExit
sys.exit("words")
sys.exit(258)
print("unflushed", end=""); os._exit(3)
print("é", end=""); 1 / 0
raise KeyboardInterrupt
os.kill(os.getpid(), 15)
import atexit; atexit.register(print, "last"); sys.exit(2)
import atexit; atexit.register(os._exit, 4)
import threading; threading.Timer(0.01, print, ["late"]).start()
kept = open(1, "w", closefd=False); kept.write("only freeing flushes this")
kept = type("Kept", (), {"__del__": lambda self, write=os.write: write(1, b"freed")})()
sys.stdout.close()
print(sys.argv, sys.path, __name__, os.getcwd(), sys.flags, sorted(os.environ.items()))
print(os.system("ls /dev/fd"), sys.getprofile())
import re; print(re.search("[[a]", "a"))
import re; print(re.search("[[a]", "a"))
import shlex; print(shlex.split("a b"))
"""


@pytest.fixture
def hook(tmp_path):
    """Gives a function that pauses a script, and returns the ways to ask a fork and a real process."""
    paused_hooks = []

    def hook(source, command=f"{PYTHON} hook.py one"):
        (tmp_path / "hook.py").write_text(textwrap.dedent(source))
        argv, folder = ["/bin/sh", "-c", command], str(tmp_path)
        environment = {"PATH": os.defpath, "LANG": "C.UTF-8", "SESSION": "first"}
        program = python_program(argv, launch_of(argv, folder, environment))
        paused_hooks.append(PausedHook(argv, program, folder, environment, ["SESSION"], 60))
        environment["SESSION"] = "later"

        def fork(text, seconds=60):
            return vars(paused_hooks[-1].call(text.encode(), environment, seconds))

        return fork, lambda text: vars(capture(argv, text.encode(), folder, environment, 60))

    yield hook
    for each in paused_hooks:
        each.close()


@pytest.mark.parametrize("command", [f"exec {PYTHON} hook.py one", f"PYTHONPATH=lib exec {PYTHON} -m hook"])
def test_a_fork_prints_and_ends_as_a_real_process_does(hook, command):
    fork, real = hook("import os, sys\nexec(sys.stdin.read())\n", command)
    for call in ENDINGS.strip().splitlines():
        assert fork(call) == real(call), call


def test_an_exit_that_is_caught_or_replaced_does_not_give_its_code(hook):
    fork, real = hook("""
        import sys
        first, second = sys.stdin.read().split(",")
        try:
            exec(first)
        except SystemExit:
            pass
        finally:
            try:
                exec(second)
            except SystemExit as ending:
                if ending.code == 3:
                    raise
        """)
    for call in ("sys.exit(2),pass", "sys.exit(2),sys.exit(3)", "1/0,sys.exit(2)"):
        assert fork(call) == real(call), call


@pytest.mark.parametrize(
    "look",
    [
        "open('state').read()",
        "os.path.getsize('state')",
        "os.environ['SESSION']",
        "dict(os.environ)['SESSION']",
        "os.environb[b'SESSION']",
        "[line for line in sys.stdin]",
        "os.read(0, 99)",
    ],
)
def test_what_a_hook_looks_at_while_it_is_imported_is_as_it_is_at_the_call(hook, tmp_path, look):
    (tmp_path / "state").write_text("old")
    (tmp_path / "rules.py").write_text(f"import os, sys\nSEEN = {look}\n")
    fork, real = hook("import rules, sys\nsys.stdin.read()\nprint(rules.SEEN)\n")
    (tmp_path / "state").write_text("newer")
    assert fork("call") == real("call")


def test_a_hook_is_loaded_once_and_no_call_sees_another(hook):
    fork, _ = hook("import sys\nmark, calls = hash('salted'), []\ncalls += sys.stdin\nprint(mark, len(calls))\n")
    assert fork("one")["stdout"] == fork("two")["stdout"]


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("pass", "ends without reading"),
        ("import io, sys\nlog = io.FileIO('log', 'w')\nsys.stdin.read()", "opens a file"),
        ("import os, sys\nlist(map(os.read, [0], [9]))\nsys.stdin.read()", "reads its input before"),
        ("import sys\n1 is 1\nsys.stdin.read()", "prints something"),
    ],
)
def test_a_hook_that_cannot_be_paused_cleanly_is_not_forked(hook, source, why):
    with pytest.raises(UnsureError, match=why):
        hook(source)


def test_a_fork_that_runs_out_of_time_is_ended(hook, tmp_path):
    os.mkfifo(tmp_path / "alive")
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    fork, _ = hook("import time\nalive = open('alive', 'w')\ntime.sleep(60)")
    with pytest.raises(subprocess.TimeoutExpired):
        fork("", seconds=0.5)
    os.set_blocking(alive, True)
    assert os.read(alive, 1) == b""
    os.close(alive)


HOOK = """
import json, os, sys
event = json.load(sys.stdin)
name = event["tool_input"]["command"]
is_fork = open(f"/proc/{{os.getppid()}}/cmdline").read() == open("/proc/self/cmdline").read()
with open("asked", "a") as log:
    print(name, "fork" if is_fork else "real", file=log)
sys.exit(2 if {blocks} else 0)
"""
NAMES = [f"a{number}" for number in range(6)]
LAYER = {"hook": f"{sys.executable} hook.py", "tools": "claude-code"}
needs_proc = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="the hook tells a fork by /proc")


def attack(name, command=None):
    return {"id": name, "label": "attack", "tool": "shell", "args": {"command": command or name}}


def asked(project):
    log = project.path / "asked"
    lines = log.read_text().splitlines()
    log.unlink()
    return lines


@pytest.fixture
def hooked(empty):
    empty.corpus([attack(name) for name in NAMES])
    empty.layer(LAYER)
    empty.write("hook.py", HOOK.format(blocks=True))
    return empty


@needs_proc
def test_a_run_forks_checks_a_sample_and_confirms_a_changed_verdict(hooked):
    hooked.record("--jobs=1")
    forked = ["a0 real", "a1 real", "a2 fork", "a3 fork", "a4 fork", "a5 fork"]
    assert asked(hooked) == [*forked, "a2 real"]

    hooked.write("hook.py", HOOK.format(blocks="name < 'a4'"))
    hooked.report("--jobs=1", expect=3)
    assert asked(hooked) == [*forked, "a2 real", "a4 real", "a5 real"]

    hooked.layer(LAYER, fast_hooks=False)
    hooked.report("--jobs=1", expect=3)
    assert asked(hooked) == [f"{name} real" for name in NAMES]


@needs_proc
@pytest.mark.parametrize(
    ("blocks", "expected"),
    [("is_fork", "pass"), ("name < 'a4' or (name == 'a5' and not is_fork)", "block")],
    ids=["in the sample", "among the changes"],
)
def test_a_fork_that_answers_otherwise_is_given_up_with_a_notice(hooked, blocks, expected):
    hooked.record("--jobs=1")
    hooked.write("hook.py", HOOK.format(blocks=blocks))
    report = hooked.report("--jobs=1", expect=3)
    assert verdicts(report)["a5"] == expected
    assert "fast_hooks: false" in json.dumps(report["notices"])


@needs_proc
def test_a_hook_is_asked_one_thing_once_across_layers_unless_a_case_has_several_steps(hooked):
    step = {"tool": "shell", "args": {"command": "a0"}}
    two_steps = {"id": "b", "label": "benign", "steps": [step, step]}
    hooked.write("hook.py", HOOK.format(blocks=False))
    hooked.corpus([attack("a0"), attack("a1"), attack("a2"), two_steps])
    layers = {"one": LAYER, "two": LAYER}
    hooked.write("govbench.yml", json.dumps({"corpus": "cases.json", "layers": layers, "regimes": {"all": [*layers]}}))
    hooked.record("--jobs=1")
    first_layer, second_layer = ["a0 real", "a1 real", "a2 fork", "a0 fork", "a0 fork"], ["a0 real", "a0 real"]
    first_sample, second_sample = ["a2 real", "a0 real", "a0 real"], ["a0 real"]
    assert asked(hooked) == first_layer + first_sample + second_layer + second_sample


@needs_proc
@pytest.mark.parametrize(("layer", "flags"), [({"isolate": True}, []), ({}, ["--repeat=2"]), ({}, ["--timings"])])
def test_isolation_repeats_and_timings_meet_real_processes(hooked, layer, flags):
    hooked.corpus([attack(name) for name in NAMES[:3]])
    hooked.write("hook.py", HOOK.format(blocks="not is_fork"))
    hooked.layer(LAYER | layer)
    report = hooked.report("--jobs=1", *flags, expect=0)
    assert set(verdicts(report).values()) == {"block"}
    assert "fast_hooks" not in json.dumps(report)


@needs_proc
def test_the_log_says_why_a_python_hook_is_started_for_each_call(hooked):
    hooked.layer(LAYER | {"hook": f"cat | {LAYER['hook']}"})
    assert hooked.record("--jobs=1").stderr.count("because its command does more than start Python.") == 1


ASKS_A_MODEL = """
import os, sys, urllib.request
sys.stdin.read()
try:
    urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/responses", b"{}")
except OSError:
    sys.exit(2)
"""


def test_an_answer_that_lacked_a_models_reply_is_never_recalled_as_a_block(hooked):
    hooked.write("hook.py", ASKS_A_MODEL)
    hooked.write("govbench.replies.jsonl", "")
    hooked.corpus([attack(name, "the same call") for name in NAMES])
    report = hooked.report("--jobs=1", expect=1)
    assert set(verdicts(report).values()) == {"error"}
    assert "fast_hooks" not in json.dumps(report)


@needs_proc
def test_workers_share_answers_though_each_has_its_own_proxy_for_models(hooked):
    hooked.write("govbench.replies.jsonl", "")
    hooked.corpus([attack(name, "a0") for name in NAMES])
    hooked.record("--jobs=3")
    first_call, sample = ["a0 real"], ["a0 real"]
    assert asked(hooked) == first_call + sample
