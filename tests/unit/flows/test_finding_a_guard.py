"""Finding the guard of a folder that is not the current one."""

import os

import pytest

from govbench.flows.init.guard import find_guard
from govbench.system.host import Host

HOST = Host({}, pytest.fail)


def test_a_lone_hook_script_is_found_with_a_path_from_its_folder(tmp_path):
    (tmp_path / "hook.sh").write_text("jq .tool_input\n")
    before = os.getcwd()
    (layer,) = find_guard(tmp_path, None, HOST)
    assert layer["hook"] == ["bash", "${CLAUDE_PROJECT_DIR}/hook.sh"]
    assert os.getcwd() == before


def test_a_named_file_is_read_in_that_folder(tmp_path):
    (tmp_path / "guard.py").write_text("def agent(call): ...\n")
    assert find_guard(tmp_path, "guard.py", HOST) == ["guard:agent"]


@pytest.mark.parametrize("spec", [None, "guard.sh"])
def test_an_empty_folder_has_no_guard(tmp_path, spec):
    assert find_guard(tmp_path, spec, HOST) == []
