"""`adapter`: a kind of guard from outside govbench."""

import json
import venv

import pytest

PLUG = """
import json, os
from govbench import Call

def build(prefixes_in):
    print("built in", os.getpid())
    prefixes = tuple(json.load(open(prefixes_in)))

    def guard(call: Call) -> bool:
        assert isinstance(call, Call)
        return call.args["name"].startswith(prefixes)

    return guard
"""


@pytest.fixture
def plugged(project):
    project.write("plug.py", PLUG)
    project.write("rules.json", '["a"]')
    project.write("extra.json", "{}")
    project.layer({"adapter": "plug:build", "options": {"prefixes_in": "rules.json"}, "inputs": ["extra.json"]})
    return project


def test_it_is_built_once_in_each_worker_and_gates(plugged):
    log = plugged.record("--jobs", 2).stderr.splitlines()
    assert len(log) == len(set(log)) <= 2
    plugged.report(expect=0)
    plugged.write("rules.json", '["a1"]')
    assert plugged.report(expect=3)["regressions"] == 9


def test_a_typed_guard_runs_where_govbench_is_not_installed(plugged, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    assert "17 of 25 blocked" in plugged.cli("run", env={"VIRTUAL_ENV": str(tmp_path / "bare")}, expect=0).stdout


@pytest.mark.parametrize("name", ["rules.json", "extra.json", "copied/data.json"])
def test_an_output_that_names_an_input_or_a_copy_is_refused_and_the_file_is_kept(plugged, name):
    plugged.write("copied/data.json", "[1]")
    settings = json.loads((plugged.path / "govbench.yml").read_text())
    plugged.layer(settings["guard"] | {"isolate": True, "copy": ["copied"]})
    before = (plugged.path / name).read_bytes()
    assert "would overwrite" in plugged.cli("run", "--out", name, expect=2).stderr
    assert (plugged.path / name).read_bytes() == before


def test_a_builder_that_returns_no_guard_or_a_mistyped_input_is_an_error(plugged):
    plugged.write("plug.py", "def build(**options): return None")
    assert "must return a guard function" in plugged.error()
    (plugged.path / "extra.json").unlink()
    assert "extra.json, which doesn't exist" in plugged.error()
