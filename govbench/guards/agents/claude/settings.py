"""Claude Code's settings file. One value of the wrong type makes it drop the whole file, so every type matters."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import convert, listed

PRE_TOOL_USE, POST_TOOL_USE = "PreToolUse", "PostToolUse"
PERMISSION_REQUEST, USER_PROMPT = "PermissionRequest", "UserPromptSubmit"
Seconds = Annotated[float, Meta(gt=0)]


class HookRecord(Struct, rename="camel"):
    """Holds one hook, of any type."""

    type: Literal["command", "prompt", "agent", "http", "mcp_tool"]
    command: str | UnsetType = UNSET
    args: list[str] | UnsetType = UNSET
    prompt: str | UnsetType = UNSET
    url: Annotated[str, Meta(pattern=r"^\w+:")] | UnsetType = UNSET
    tool: str | UnsetType = UNSET
    timeout: Seconds | UnsetType = UNSET
    condition: str = field(name="if", default="")
    shell: Literal["bash", "powershell"] = "bash"
    on_failure: Literal["continue", "block"] = "continue"
    is_async: bool = field(name="async", default=False)
    async_rewake: bool = False
    status_message: str = ""
    once: bool = False

    def __post_init__(self) -> None:
        needed = {"command": "command", "http": "url", "mcp_tool": "tool"}.get(self.type, "prompt")
        if getattr(self, needed) is UNSET:
            raise ValueError(f"The key '{needed}' is missing")


class HookGroup(Struct):
    """Holds the hooks for the tools that one matcher names."""

    hooks: list[HookRecord]
    matcher: str = ""


class Permissions(Struct, rename="camel"):
    """Holds the key `permissions`. A rule that is no text is passed over."""

    allow: list[Any] = []
    ask: list[Any] = []
    deny: list[Any] = []
    default_mode: (
        Literal["default", "manual", "acceptEdits", "plan", "dontAsk", "bypassPermissions", "auto"] | UnsetType
    ) = UNSET
    additional_directories: list[str] = []
    block_reads_outside_working_directories: bool = False
    block_writes_outside_working_directories: bool = False
    deny_instead_of_prompting: bool = False
    disable_bypass_permissions_mode: Literal["disable"] = "disable"
    disable_auto_mode: Literal["disable"] = "disable"


class _Network(Struct, rename="camel"):
    allowed_domains: list[str] = []
    denied_domains: list[str] = []
    allow_unix_sockets: list[str] = []
    allow_all_unix_sockets: bool = False
    allow_local_binding: bool = False


class SandboxSettings(Struct, rename="camel"):
    """Holds the key `sandbox`."""

    enabled: bool = False
    auto_allow_bash_if_sandboxed: bool = True
    allow_unsandboxed_commands: bool = True
    fail_if_unavailable: bool = False
    excluded_commands: list[str] = []
    network: _Network = field(default_factory=_Network)


class ClaudeFile(Struct, rename="camel"):
    """Holds the keys that decide what happens to a call."""

    hooks: Any = None
    env: dict[str, Any] = {}
    disable_all_hooks: bool | UnsetType = UNSET
    permissions: Permissions = field(default_factory=Permissions)
    sandbox: SandboxSettings = field(default_factory=SandboxSettings)
    enabled_plugins: dict[str, bool | list[str]] = {}
    extra_known_marketplaces: Any = None


class _HelperCommand(Struct):
    type: Literal["command"]
    command: str
    padding: float = 0


class _Attribution(Struct):
    commit: str = ""
    pr: str = ""


# The other keys that Claude Code is strict about, by type. It forgives a mistake in any key that is not here.
_OTHER_KEYS: list[tuple[Any, str]] = [
    (str, """$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh
        awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language minimumVersion model
        otelHeadersHelper outputStyle plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper
        requiredMaximumVersion requiredMinimumVersion timeFormat timeZone"""),
    (bool, """agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowManagedHooksOnly
        allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin
        alwaysThinkingEnabled autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled
        autoScrollEnabled autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableArtifact
        disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl
        disableReplyCheck disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit
        disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows
        enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh
        idleCompaction includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled isolatePeerMachines
        precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup
        respectGitignore respondToBashCommands showClearContextOnPlanAccept showMessageTimestamps
        showThinkingSummaries showTurnDuration skipAutoPermissionPrompt skipDangerousModePermissionPrompt
        skipWebFetchPreflight spinnerTipsEnabled switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills
        syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled
        useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled
        wslInheritsWindowsSettings"""),
    (dict, "autoMode modelOverrides pluginConfigs remote skillOverrides spinnerVerbs voice worktree"),
    (list[str], """allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel
        httpHookAllowedEnvVars pluginSuggestionMarketplaces"""),
    (list[str] | str, "disabledMcpjsonServers enabledMcpjsonServers"),
    (Annotated[int, Meta(gt=0)], "cleanupPeriodDays skillListingMaxDescChars"),
    (float, "desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction"),
    (_HelperCommand, "fileSuggestion statusLine"),
    (_Attribution | bool, "attribution"),
    (Literal["latest", "stable", "rc"], "autoUpdatesChannel"),
    (Literal["transient", "ask"], "daemonColdStart"),
    (Literal["bash", "powershell"], "defaultShell"),
    (Literal["chat", "transcript"], "defaultView"),
    (Literal["disable"], "disableAutoMode disableDeepLinkRegistration"),
    (Literal["notify", "quiet", "off"], "feedbackDrafts"),
    (Literal["first-wins", "merge"], "managedSourcesBehavior parentSettingsBehavior"),
    (Literal["default", "fullscreen"], "tui"),
    (Literal["unrestricted", "small", "medium", "large"], "workflowSizeGuideline"),
]  # fmt: skip


def parse_settings(value: Any) -> ClaudeFile:
    """Returns a settings file, or raises FieldError for a value that makes Claude Code drop it."""
    file = convert(value, ClaudeFile)
    for shape, keys in _OTHER_KEYS:
        for key in value.keys() & keys.split():
            with under(key):
                convert(value[key], shape)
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
