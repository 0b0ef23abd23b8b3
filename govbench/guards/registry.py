"""The one list of the kinds of layer."""

from importlib import import_module

from govbench.guards.kind import Kind

# By the key that names it, each kind's module and class. A run imports only the kinds that its settings use.
KINDS = {
    "python": "kinds.python:Python",
    "adapter": "kinds.python:Adapter",
    "dispatch": "kinds.python:Dispatch",
    "command": "kinds.command:CommandKind",
    "hook": "kinds.claude_hooks:HookKind",
    "claude_settings": "kinds.claude_hooks:ClaudeSettings",
    "claude_code": "kinds.claude_code:ClaudeCode",
    "codex": "kinds.codex:Codex",
    "copilot": "kinds.copilot:Copilot",
    "gemini": "kinds.gemini:Gemini",
    "cursor": "kinds.cursor:Cursor",
    "openai_agents": "kinds.frameworks:OpenAIAgents",
    "langchain": "kinds.frameworks:LangChain",
    "pydantic_ai": "kinds.frameworks:PydanticAI",
    "adk": "kinds.frameworks:Adk",
    "mcp": "kinds.mcp:Mcp",
    "http": "kinds.http:Http",
    "grant": "kinds.grant:Grant",
    "recorded": "kinds.recorded:RecordedKind",
    "assistant": "kinds.assistant:Assistant",
    "builtin": "kinds.builtin:Builtin",
}


def load_kind(key: str) -> type[Kind]:
    """Returns the kind that this key names."""
    module, _, name = KINDS[key].partition(":")
    kind: type[Kind] = getattr(import_module(f"govbench.guards.{module}"), name)
    if kind.__struct_fields__[:1] != (key,):
        raise TypeError(f"The kind {name} is registered as '{key}', so that must be its first field.")
    return kind


def all_kinds() -> dict[str, type[Kind]]:
    """Returns every kind, by each key that can name it."""
    kinds = {key: load_kind(key) for key in KINDS}
    return kinds | {key: kind for kind in kinds.values() for key in kind.also_named_by}
