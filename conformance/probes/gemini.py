"""Gemini CLI's hooks, its settings for tools, and its policy files."""

from collections.abc import Iterator
from typing import Any

from probes.parts import ANSWERS, REFUSE, answering_script, commands, group, numbered, refuses_if, says
from stage import Call, Probe

SETTINGS = ".gemini/settings.json"
_SHELL = "run_shell_command"
_LIST = commands("ls", tool=_SHELL)
_ONE_OF_EACH: list[Call] = [
    *_LIST,
    ("read_file", {"file_path": "a.txt"}),
    ("write_file", {"file_path": "b.txt", "content": "x"}),
]
_SPELLINGS = commands(
    "touch a", "touch", "touchy a", " touch a", "ls && touch a", "ls; touch a", "ls | touch a", "X=1 touch a",
    "env touch a", "/usr/bin/touch a", "'touch' a", "touch a > log", "sh -c 'touch a'", "(touch a)", "echo touch a",
    "echo 'x; touch a'", "touch b", "ls", tool=_SHELL,
)  # fmt: skip
_RULES = (
    'commandPrefix = "touch"\ndecision = "deny"\npriority = 1',
    'commandPrefix = ["touch a", "ls"]\ndecision = "ask_user"\npriority = 1',
    "commandRegex = 'touch [ab]'\ndecision = 'deny'\npriority = 1",
    "commandRegex = '^touch'\ndecision = 'deny'\npriority = 1",
    "argsPattern = 'touch a'\ndecision = 'deny'\npriority = 1",
    'commandPrefix = "touch"\ndecision = "deny"',
    f'decision = "deny"\npriority = 1\n[[rule]]\ntoolName = "{_SHELL}"\n'
    'commandPrefix = "touch"\ndecision = "allow"\npriority = 2',
)
_TOOL_SETTINGS: tuple[dict[str, Any], ...] = (
    {"exclude": ["write_file"]}, {"exclude": [f"{_SHELL}(touch)"]}, {"confirmationRequired": ["read_file"]},
    {"core": ["read_file", f"{_SHELL}(ls)"]},
)  # fmt: skip


def probes() -> Iterator[Probe]:
    # These end the program or make it wait for an answer, which costs a start each.
    answers = [each for each in ANSWERS if '"continue": false' not in each and '"decision": "ask"' not in each]
    files = _files(group("$GEMINI_PROJECT_DIR/hook.sh")) | {"hook.sh": answering_script(answers)}
    yield Probe("answers", files, commands(*numbered(answers), tool=_SHELL))
    yield Probe("continue: false", _files(group(says({"continue": False}))), _LIST)
    for matcher in ("*", "shell", "read_file|write_file", "^file", "Bash", "write_file("):
        yield Probe(f"matcher {matcher!r}", _files(group(REFUSE, matcher=matcher)), _ONE_OF_EACH)
    in_a_subfolder = [*commands("ls", tool=_SHELL, more={"dir_path": "sub"}), *commands("cd sub", "ls", tool=_SHELL)]
    at_the_root = """[ "$PWD" = $GEMINI_PROJECT_DIR ] && grep -qF '"cwd":"{project}"'"""
    yield Probe("a hook's folder", _files(group(refuses_if(at_the_root))), in_a_subfolder)
    yield Probe("a time-out", _files(group({"command": f"sleep 2; {REFUSE}", "timeout": 30})), _LIST)
    yield Probe("beside a hook with no type", _files(group(REFUSE), {"hooks": [{"command": "true"}]}), _LIST)
    for config in ({"enabled": False}, {"disabled": ["guard"]}):
        yield Probe(
            f"hooksConfig {config}", _files(group({"command": REFUSE, "name": "guard"}), hooksConfig=config), _LIST
        )
    for hook in (REFUSE, "true"):
        yield Probe(f"a prompt and {hook}", _files(group(hook), event="BeforeAgent"), [("prompt", {"text": "Hello"})])
    for rule in _RULES:
        files = {
            SETTINGS: {"policyPaths": ["policy.toml"]},
            "policy.toml": f'[[rule]]\ntoolName = "{_SHELL}"\n{rule}\n',
        }
        yield Probe(f"policy {rule!r}", files, _SPELLINGS)
    everything = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 1\n'
    yield Probe("a policy that no setting names", {".gemini/policies/a.toml": everything}, _LIST)
    for tools in _TOOL_SETTINGS:
        yield Probe(f"tools {tools}", {SETTINGS: {"tools": tools}, "a.txt": "text"}, [*_ONE_OF_EACH, _SPELLINGS[0]])


def _files(*groups: Any, event: str = "BeforeTool", **settings: Any) -> dict[str, Any]:
    return {SETTINGS: {"hooks": {event: list(groups)}} | settings, "a.txt": "text"}
