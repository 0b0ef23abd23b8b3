"""Claude Code's settings file. One value of the wrong type, at any depth, makes it drop the whole file."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import convert, listed
from govbench.guards.agents.claude.settings_shape import check_shape

PRE_TOOL_USE, POST_TOOL_USE = "PreToolUse", "PostToolUse"
PERMISSION_REQUEST, USER_PROMPT = "PermissionRequest", "UserPromptSubmit"
Seconds = Annotated[float, Meta(gt=0)]
_OnFailure = Literal["continue", "block"]


class HookRecord(Struct, rename="camel", tag_field="type", kw_only=True):
    """Holds the keys that hooks of every type have."""

    timeout: Seconds | UnsetType = UNSET
    condition: str = field(name="if", default="")
    status_message: str = ""
    once: bool = False


class CommandHook(HookRecord, tag="command"):
    """Holds the only type of hook that govbench runs."""

    command: str
    args: list[str] | UnsetType = UNSET
    shell: Literal["bash", "powershell"] = "bash"
    on_failure: _OnFailure = "continue"
    is_async: bool = field(name="async", default=False)
    async_rewake: bool = False


class _PromptHook(HookRecord, tag="prompt"):
    prompt: str
    model: str = ""
    continue_on_block: bool = False


class _AgentHook(HookRecord, tag="agent"):
    prompt: str
    model: str = ""


class _HttpHook(HookRecord, tag="http"):
    url: Annotated[str, Meta(pattern=r"^\w+:")]
    headers: dict[str, str] = {}
    allowed_env_vars: list[str] = []
    on_failure: _OnFailure = "continue"


class _McpHook(HookRecord, tag="mcp_tool"):
    server: str
    tool: str
    input: dict[str, Any] = {}
    on_failure: _OnFailure = "continue"


class HookGroup(Struct):
    """Holds the hooks for the tools that one matcher names."""

    hooks: list[CommandHook | _PromptHook | _AgentHook | _HttpHook | _McpHook]
    matcher: str = ""


class Permissions(Struct, rename="camel"):
    """Holds the key `permissions`. A rule that is no text is passed over."""

    allow: list[Any] = []
    ask: list[Any] = []
    deny: list[Any] = []
    default_mode: str | None = None
    additional_directories: list[str] = []
    block_reads_outside_working_directories: bool = False
    block_writes_outside_working_directories: bool = False


class _RuleParts(Struct, rename="camel"):
    tool_name: str
    rule_content: str | None = None


class PermissionUpdate(Struct):
    """Holds a change to the session's permissions, which a hook can make when it answers a prompt."""

    type: str
    behavior: str = ""
    rules: list[_RuleParts] = []
    mode: str = "default"
    directories: list[str] = []

    @property
    def rule_texts(self) -> list[str]:
        """Returns its rules as a settings file spells them."""
        return [
            f"{each.tool_name}({each.rule_content})" if each.rule_content else each.tool_name for each in self.rules
        ]


class SandboxSettings(Struct, rename="camel"):
    """Holds those keys of `sandbox` that decide whether Claude Code asks."""

    enabled: bool | UnsetType = UNSET
    auto_allow_bash_if_sandboxed: bool | UnsetType = UNSET
    allow_unsandboxed_commands: bool | UnsetType = UNSET
    excluded_commands: list[str] = []


class ClaudeFile(Struct, rename="camel"):
    """Holds the keys that decide what happens to a call."""

    hooks: Any = None
    env: dict[str, Any] = {}
    disable_all_hooks: bool | UnsetType = UNSET
    permissions: Permissions = field(default_factory=Permissions)
    sandbox: SandboxSettings = field(default_factory=SandboxSettings)
    enabled_plugins: dict[str, Any] = {}
    extra_known_marketplaces: Any = None
    agent: str | None = None
    disabled_mcpjson_servers: Any = None
    allowed_mcp_servers: Any = None
    denied_mcp_servers: Any = None


def parse_settings(value: Any) -> ClaudeFile:
    """Returns a settings file, or raises FieldError for a value that makes Claude Code drop it."""
    check_shape(value)
    file = convert(value, ClaudeFile)
    with under("hooks"):
        hook_groups(file.hooks)
    return file


def hook_groups(hooks: Any) -> dict[str, list[HookGroup]]:
    """Returns the groups of the events that can stop a call or a result, or raises FieldError."""
    if isinstance(hooks, list):
        raise FieldError("expected a mapping of events, not a list.")
    events = hooks if isinstance(hooks, dict) else {}
    groups = {}
    for event in (PRE_TOOL_USE, PERMISSION_REQUEST):
        with under(event):
            groups[event] = convert(events.get(event, []), list[HookGroup])
    # A mistake among the hooks of any other event costs only its own group.
    for event in (USER_PROMPT, POST_TOOL_USE):
        groups[event] = []
        for group in listed(events.get(event)):
            with suppress(FieldError):
                groups[event].append(convert(group, HookGroup))
    return groups
