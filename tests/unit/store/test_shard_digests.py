"""The digest by which a shard says which layers it measured."""

import json
from pathlib import Path

import pytest
from msgspec import defstruct
from msgspec.structs import replace

from govbench.guards.kind import Renaming
from govbench.guards.tools import TOOL_PRESETS
from govbench.settings.values import Flags
from govbench.store.moved_gate import settings_in
from govbench.store.shards import layers_digests
from support.released import FIXTURES

HOOK = {"hook": "sh hook.sh", "tools": "claude-code"}


def settings_of(guard, **others):
    return settings_in(Path("govbench.yml"), Flags(), json.dumps({"guard": guard, **others}))


def digest(settings, called_tools=()):
    return layers_digests(settings, called_tools)[0]


@pytest.mark.parametrize("release", ["first", "second"])
def test_each_kind_has_the_digest_that_a_release_gave_it(release):
    lines = (FIXTURES / "format-1-hook-shards" / release / "digests.jsonl").read_text().splitlines()
    assert len(lines) > 10
    for stored in map(json.loads, lines):
        assert stored["digest"] in layers_digests(settings_of(stored["guard"]), ["shell"]), stored["guard"]


def test_every_setting_changes_the_digest():
    changes = [{}, {"matcher": "Bash"}, {"branch": "main"}, {"branch": None}, {"env": {"A": 1}}, {"isolate": True}]
    changes += [{"tools": None}, {"tools": ["claude-code", {"unused": "Other"}]}]
    all_settings = [*(settings_of(HOOK | change) for change in changes), settings_of(HOOK, timeout=3)]
    assert len({digest(each) for each in all_settings}) == len(all_settings)


def test_a_key_that_a_kind_gains_counts_only_once_it_is_set():
    settings = settings_of(HOOK)
    (layer,) = settings.layers
    later = defstruct("Later", [("extra", int, 1)], bases=(type(layer.kind),), namespace={"__doc__": "Is a hook."})
    unset, changed = (
        replace(settings, layers=(replace(layer, kind=later(hook=HOOK["hook"], extra=extra)),)) for extra in (1, 2)
    )
    assert digest(unset) == digest(settings) != digest(changed)


def test_a_tool_that_the_preset_gains_counts_only_if_it_is_called(monkeypatch):
    before = digest(settings_of(HOOK), ["later"])
    monkeypatch.setitem(TOOL_PRESETS["claude-code"], "later", Renaming("Later"))
    assert digest(settings_of(HOOK), ["shell"]) == before
    assert before not in layers_digests(settings_of(HOOK), ["later"])
