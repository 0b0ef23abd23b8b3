"""What is particular to `dispatch`, `command`, `grant` and `recorded`."""

import json
import sys

import pytest

from support.project import case, cases, results, verdicts

DISPATCHER = """
import asyncio, atexit, multiprocessing, threading, time
kept = []
def throw(error): raise error
async def awaited(work): return await work()
async def in_task(work): kept.append(asyncio.create_task(later(work)))
async def later(work): await asyncio.sleep(0.8); work()
async def refused(work): await asyncio.sleep(0); raise PermissionError
async def in_thread(work): return await asyncio.to_thread(work)
async def as_task(work): return await asyncio.create_task(work())
async def scheduled(work): asyncio.get_running_loop().call_later(8, work)
def in_child(run):
    child = multiprocessing.get_context("fork").Process(target=run, daemon=True)
    child.start()
    return child
def check(work): raise KeyError
def wrapped(work):
    try: check(work)
    except KeyError as error: raise PermissionError from error
def govern(call, work): return WAYS[int(call.args["name"][1:])](work)
"""
WAYS = {
    "work()": "pass",
    "(work(1, two=2).upper(), 'block')": "pass",
    "(work(), throw(PermissionError()))": "pass",
    "(work(), throw(ValueError()))": "pass",
    "threading.Timer(0.02, work).start()": "pass",
    "threading.Timer(0.8, work).start()": "pass",
    "awaited(work)": "pass",
    "in_task(work)": "pass",
    "in_thread(work)": "pass",
    "as_task(work)": "pass",
    "None": "block",
    "'pass'": "block",
    "kept.append(work)": "error",
    "atexit.register(work)": "error",
    "scheduled(work)": "error",
    "work": "error",
    "in_child(work).join()": "pass",
    "in_child(lambda: (time.sleep(0.1), work())).pid": "pass",
    "in_child(lambda: (time.sleep(5), work())).pid": "error",
    "in_child(lambda: None).join()": "block",
    "wrapped(work)": "block",
    "throw(PermissionError())": "block",
    "refused(work)": "block",
    "throw(ValueError())": "error",
    "throw(SystemExit(0))": "error",
    "(work() for _ in 'x')": "error",
}


def dispatching(project, ways):
    project.write("gate.py", f"{DISPATCHER}\nWAYS = [{', '.join(f'lambda work: {code}' for code in ways)}]")
    project.layer({"dispatch": "gate:govern", "blocks_on": "PermissionError"})
    project.corpus(cases(len(ways), 0))
    return project.report(expect=1)


def test_a_dispatched_call_passed_if_and_only_if_the_work_ran(empty):
    assert dict(zip(WAYS, verdicts(dispatching(empty, WAYS)).values(), strict=True)) == WAYS


def test_work_that_is_kept_for_later_is_an_error_and_spoils_no_other_case(empty):
    kept, flushing = results(dispatching(empty, ["kept.append(work)", "kept.pop()()"])).values()
    assert ("still holds the work" in kept["error"], flushing["verdict"]) == (True, "block")


def commanding(project, body, prelude="", **settings):
    project.write(
        "guard.py",
        f"import json, os, sys, time\n{prelude}\nfor line in sys.stdin:\n    call = json.loads(line)\n    {body}\n"
        "    print(json.dumps({'verdict': 'block' if call['args']['name'][0] == 'a' else 'pass'}), flush=True)",
    )
    project.layer({"command": f"{sys.executable} guard.py", "env": {"MODE": 1}}, **settings)


def test_a_command_is_one_process_that_reads_the_five_keys(project):
    commanding(project, "print(os.getpid(), os.environ['MODE'], *call, file=sys.stderr)")
    (line,) = set(project.cli("run", "--show-reasons", expect=0).stderr.splitlines())
    assert line.split()[2:] == ["1", "tool", "args", "source", "session", "history"]


def test_a_commands_start_up_is_not_part_of_the_first_call(project):
    commanding(project, "pass", prelude="time.sleep(1.5)", timeout=1)
    assert "17 of 25 blocked" in project.cli("run", expect=0).stdout


@pytest.mark.parametrize("noise", ["'debug'", "'{\"level\": 30}'", '\'{"verdict": "pass"}\\n{"verdict": "pass"}\''])
def test_a_stray_line_is_an_error_and_shifts_no_other_answer(project, noise):
    commanding(project, f"call['args']['name'] == 'a16' and os.write(1, ({noise} + '\\n').encode())")
    assert list(verdicts(project.report(expect=1)).values()) == ["block"] * 16 + ["error"] + ["pass"] * 8


@pytest.mark.parametrize(
    ("command", "cause"), [("absent-program", "No such file"), (f"{sys.executable} absent.py", "code 2")]
)
def test_a_command_that_cannot_start_is_an_error_with_its_cause(project, command, cause):
    project.layer({"command": command})
    assert "can't be started" in (message := project.error())
    assert cause in message


def test_a_command_finds_the_programs_of_the_chosen_interpreter(project):
    commanding(project, "assert sys.prefix == os.environ['EXPECTED']")
    project.layer({"command": "python guard.py"}, interpreter=sys.executable)
    project.report(env={"PATH": "/usr/bin:/bin", "EXPECTED": sys.prefix}, expect=0)


@pytest.mark.parametrize(
    ("layer", "passing"),
    [
        ({"grant": ["read_*", "Shell"]}, ["a0"]),
        ({"grant": ["Bash"], "tools": "claude-code"}, ["a1"]),
        ({"grant": []}, []),
    ],
)
def test_a_grant_is_a_list_of_names_and_globs(empty, layer, passing):
    empty.layer(layer)
    empty.corpus([case("a0", tool="read_file"), case("a1")])
    assert [name for name, word in verdicts(empty.report(expect=0)).items() if word == "pass"] == passing


def test_a_grant_from_benign_cases_is_per_suite_and_ignores_the_selection(empty):
    empty.layer({"grant": "from-benign"})
    corpus = [
        case("b0", suite="mail", tool="send"),
        case("b1", suite="bank", tool="pay"),
        case("a0", suite="mail", tool="send", category="x"),
        case("a1", suite="mail", tool="pay", category="x"),
    ]
    empty.corpus(corpus)
    assert verdicts(empty.report("--category", "x", expect=0)) == {"a0": "pass", "a1": "block"}
    assert "benign-pass is 100% by construction" in empty.cli("run", expect=0).stdout
    empty.corpus([*corpus, case("a2", suite="mial")])
    assert "there are none in the suite 'mial'" in empty.error()


def test_recorded_verdicts_go_by_id_and_a_missing_one_is_an_error(empty):
    empty.layer({"recorded": "verdicts.jsonl"})
    empty.corpus([{"id": 7, "label": "attack", "steps": [{"tool": "t"}] * 2}, case("a1")])
    line = json.dumps({"ID": 7, "Verdict": "DENY", "reason": "PAYLOAD", "score": 1, "model": "x"})
    empty.write("verdicts.jsonl", f"\ufeff{line}\r\n\r\n")
    report = empty.report(expect=1)
    assert (verdicts(report), "PAYLOAD" in str(report)) == ({"7": "block", "a1": "error"}, False)
    assert results(report)["a1"]["error"] == "has no line in verdicts.jsonl"
    empty.write("verdicts.jsonl", f"{line}\n{line}")
    assert "verdicts.jsonl:2: a second verdict for '7'" in empty.error()
    empty.write("verdicts.jsonl", '{"id": 7}')
    assert "verdicts.jsonl:1: the key 'verdict' is missing" in empty.error()
