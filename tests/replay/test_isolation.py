"""`isolate: true`."""

import sys

import pytest

from support.project import cases, rules, verdicts

REMEMBERS = """
import json, os, sys
def check(call):
    return judge(call.args["name"])
def judge(name):
    marks = [os.path.expanduser("~/seen"), "seen"]
    known = any(map(os.path.exists, marks))
    for mark in marks:
        open(mark, "w").close()
    return "block" if known or name.startswith("a") else "pass"
if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"verdict": judge(json.loads(line)["args"]["name"])}), flush=True)
"""


@pytest.mark.parametrize("layer", [{"python": "guard:check"}, {"command": [sys.executable, "-u", "guard.py"]}])
def test_a_guard_that_remembers_on_disk_is_caught_by_repeats_and_stable_when_isolated(empty, tmp_path, layer):
    home, scratch = tmp_path / "home", tmp_path / "scratch"
    home.mkdir()
    scratch.mkdir()
    variables = {"HOME": str(home), "TMPDIR": str(scratch)}
    empty.write("guard.py", REMEMBERS)
    empty.corpus(cases(1, 3)[::-1])
    empty.layer(layer)
    assert rules(empty.report("--repeat", "3", env=variables, expect=3)) == {"unstable-case"}
    empty.layer(layer | {"isolate": True})
    report = empty.report("--repeat", "3", env=variables, expect=0)
    assert verdicts(report) == {"b2": "pass", "b1": "pass", "b0": "pass", "a0": "block"}
    assert list(scratch.iterdir()) == []


def test_each_case_gets_its_own_copy_of_the_named_files_for_all_its_steps(empty, tmp_path):
    empty.write("../home/.config/guard.ini", "home")
    empty.write("state/count", "x")
    empty.write(
        "guard.py",
        """
        import os, pathlib
        def check(call):
            assert os.listdir() == ["state"] and "XDG_CONFIG_HOME" not in os.environ
            assert pathlib.Path("~/.config/guard.ini").expanduser().read_text() == "home"
            count = pathlib.Path("state/count")
            count.write_text(count.read_text() + "x")
            return count.read_text() == "xxx"
        """,
    )
    empty.layer({"python": "guard:check", "isolate": True, "copy": ["state", "~/.config/guard.ini"]})
    empty.corpus([*cases(0, 3), {"id": "twice", "label": "attack", "steps": [{"tool": "t"}] * 2}])
    report = empty.report("--jobs", "1", env={"HOME": str(tmp_path / "home"), "XDG_CONFIG_HOME": "/x"}, expect=0)
    assert list(verdicts(report).values()) == ["pass", "pass", "pass", "block"]
    assert (empty.path / "state/count").read_text() == "x"


def test_only_the_layer_that_asks_is_isolated(project):
    project.guard("other", a0="assert os.path.exists('cases.json')")
    project.guard(a0="assert not os.path.exists('cases.json')")
    project.corpus(cases(1, 1))
    project.settings(guard="layers: {x: {python: guard:check, isolate: true}, y: {python: other:check}}")
    assert verdicts(project.report(expect=0)) == {"a0": "block", "b0": "pass"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"copy": "guard.py"}, "needs 'isolate: true'"),
        ({"isolate": True, "copy": "../outside"}, "must be below the settings' folder"),
        ({"isolate": True, "copy": "absent.yml"}, "copies absent.yml, which doesn't exist"),
        ({"isolated": True}, "Did you mean 'isolate'?"),
    ],
)
def test_mistakes_are_refused(project, keys, cause):
    project.layer({"python": "guard:check"} | keys)
    assert cause in project.error()
