"""What is said of a value that makes an agent drop a file. The records show that it is dropped."""

import json
import re

import pytest

from govbench.documents.document import FieldError
from govbench.guards.agents.claude.settings import parse_settings
from govbench.guards.files import Checkout
from govbench.guards.kinds.cursor import Cursor


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"sandbox": {"filesystem": {"allowWrite": "/tmp"}}},
            "sandbox.filesystem.allowWrite: expected a list, got text.",
        ),
        ({"sandbox": {"network": {"allowLocalPorts": [80, 0]}}}, "sandbox.network.allowLocalPorts[1]: expected"),
        ({"permissions": {"defaultMode": "acceptedits"}}, "Did you mean 'acceptEdits'?"),
        ({"spinnerVerbs": {"verbs": []}}, "spinnerVerbs: the key 'mode' is missing."),
        ({"cleanupPeriodDays": 1.5}, "expected a whole number."),
        ([], "expected a mapping, got a list."),
    ],
)
def test_a_mistake_is_named_with_its_keys(settings, message):
    with pytest.raises(FieldError) as raised:
        parse_settings(settings)
    assert message in str(raised.value.at(""))


def test_a_misspelt_event_costs_cursor_all_its_hooks(tmp_path):
    hooks = {"beforeShellExecution": [{"command": "exit 2"}], "afterFileEdits": []}
    (tmp_path / ".cursor").mkdir()
    (tmp_path / ".cursor/hooks.json").write_text(json.dumps({"version": 1, "hooks": hooks}))
    agent = Cursor(".").load(tmp_path, Checkout())
    assert agent.hooks == []
    assert re.search("drops the file.*Did you mean 'afterFileEdit'", agent.project.notices[-1])
