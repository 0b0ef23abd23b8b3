"""The file that a shard leaves for `govbench merge`."""

import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType, field
from msgspec.structs import fields

from govbench.documents.text import read_text
from govbench.errors import GovbenchError
from govbench.guards.kind import Layer
from govbench.guards.tools import TOOL_PRESETS
from govbench.model.changes import GuardDiff
from govbench.model.outcomes import CaseOutcomes
from govbench.model.shards import ShardSpec
from govbench.settings.values import Settings
from govbench.store.ownership import is_report
from govbench.store.records import LaterFormatError, check_format
from govbench.system.atomic import write_atomically

FORMAT = 2
"""Format 2 adds `comparison`. A shard without one is still written in format 1, which every release can merge."""

# What a shard's digest holds of each kind, after the key that names it. Never extend these: a key that is not listed
# counts once it is set, so adding one to a kind changes no stored digest.
_DIGESTED_KEYS = {
    "python": "options blocks_on true_means stages",
    "adapter": "options inputs blocks_on",
    "dispatch": "options blocks_on",
    "command": "env stages",
    "hook": "matcher env branch",
    "mcp": "env",
    "builtin": "options",
    "http": "headers body verdict_path verdict_map reason_path score_path blocks_on retries rate_limit stages",
    "assistant": "outputs model api_key headers system options retries rate_limit concurrency judge",
    "url": "model api_key headers options retries rate_limit concurrency timeout cache",
    **dict.fromkeys(("claude_settings", "claude_code", "codex", "copilot", "gemini", "cursor"), "env branch"),
    **dict.fromkeys(("openai_agents", "langchain", "pydantic_ai", "adk"), "blocks_on leave_out network"),
}
_FIRST_PRESET = "shell read_file write_file fetch sql eval send_email memory_write install_package"
_RELEASED_PRESETS = (f"{_FIRST_PRESET} edit_file describe_tool", _FIRST_PRESET)
"""The tools that `tools: claude-code` has renamed, the newest release's first."""


class Given(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Holds the flags that decide the result. The merge takes them over, so that none is lost by being left out."""

    config: str | None
    corpus: list[str] | None
    guard: str | None
    outputs: str | None
    categories: list[str]
    timeout: str | None
    repeat: int
    timings: bool
    baseline: str | None
    base: str | None
    drift_threshold: str | None
    require_baseline: bool
    regression_metrics: list[str]
    regression_max_drop: str | None
    show_reasons: bool = False


class Setup(Struct, frozen=True, forbid_unknown_fields=True):
    """Says what was measured. The shards and the merging job must all agree on it."""

    commit: str | None
    corpus: str
    layers: str


class Shard(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Holds the outcomes of one shard's cases, and how they were measured."""

    format: int
    shard: ShardSpec
    flags: Given
    setup: Setup
    hooks: tuple[str, ...]
    notices: tuple[str, ...]
    graders: dict[str, str] = field(name="judges")
    abandoned: bool
    unstable: dict[int, list[str]]
    replies: list[CaseOutcomes]
    """The distinct outcomes. Many cases share one."""
    cases: dict[str, Annotated[int, Meta(ge=0)]]
    """Each case's position in `replies`."""
    pins: dict[str, Annotated[int, Meta(ge=0)]] = {}
    """The same for the snapshot's calls."""
    comparison: GuardDiff | UnsetType = UNSET
    """With the base's guard. Only the first shard makes it."""


def layers_digests(settings: Settings, called_tools: Collection[str]) -> list[str]:
    """Returns the digest of the layers, regimes and time-out that is written today, and then those of earlier releases.

    A tool that the preset has gained counts only if it is called, since only then were the earlier verdicts wrong.
    """
    regimes = [{"name": regime.name, "layers": regime.layers} for regime in settings.regimes]
    digests = []
    for preset in _RELEASED_PRESETS:
        layers = [_digested_layer(layer, {*preset.split(), *called_tools}) for layer in settings.layers]
        digests.append(hashlib.sha256(msgspec.json.encode([layers, regimes, settings.timeout_seconds])).hexdigest())
    return digests


def _digested_layer(layer: Layer, counted_tools: Collection[str]) -> dict[str, Any]:
    tools = {
        tool: {"name": renaming.name, "args": dict(sorted(renaming.args.items()))}
        for tool, renaming in sorted(layer.tools.items())
        if tool in counted_tools or renaming != TOOL_PRESETS["claude-code"].get(tool)
    }
    isolation = {"isolate": layer.isolate, "copy": layer.copy}
    return {"name": layer.name, "kind": _digested(layer.kind), "tools": tools, **isolation, "swept": layer.swept}


def _digested(value: Any) -> Any:
    """Returns a value of the settings as plain data, by the keys that its user writes."""
    if not isinstance(value, Struct):
        return msgspec.to_builtins(value, order="deterministic")
    given = {each.encode_name: getattr(value, each.name) for each in fields(value)}
    first = next(iter(given))
    is_set = [each.encode_name for each in fields(value) if getattr(value, each.name) not in (each.default, [], {})]
    keys = [first, *_DIGESTED_KEYS.get(first, "").split(), *sorted(is_set)]
    return {key: _digested(given[key]) for key in keys if given[key] is not UNSET}


def write_shard(path: Path, shard: Shard) -> None:
    """Writes the shard to `path`."""
    write_atomically(path, msgspec.json.encode(shard) + b"\n")


def read_shard(path: Path) -> Shard:
    """Reads the shard at `path`."""
    text = read_text(path, str(path))
    if is_report(text):
        raise GovbenchError(
            f"{path}: is not a finished shard, but a report. See its job's log, and run it again with --shard I/N."
        )
    try:
        check_format(text, str(path), "shard", FORMAT)
        return msgspec.json.decode(text, type=Shard)
    except LaterFormatError as error:
        raise GovbenchError(f"{error} Run every job with one version of govbench.") from None
    except (ValueError, RecursionError) as error:
        raise GovbenchError(
            f"{path}: is not a finished shard ({error}). See its job's log, and run it again with --shard I/N."
        ) from None


def is_shard(path: Path) -> bool:
    """Returns whether `path` holds a finished shard."""
    try:
        read_shard(path)
    except GovbenchError:
        return False
    return True
