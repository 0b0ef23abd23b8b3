"""Hooks that never fire or can't run, and those that can approve a call. They are read, and never run."""

import os
import re
import shutil
from collections.abc import Iterator
from difflib import get_close_matches

from govbench.guards.agents.agent import PROMPT, Agent, Hook, ToolCall
from govbench.guards.agents.grants.hooks import calls_reaching, events_of_tools, place_of
from govbench.guards.agents.grants.settings_file import SettingsFile
from govbench.guards.agents.shell_line import ShellWord, parse_line
from govbench.model.access import Ineffective, UnaskedGrant
from govbench.model.changes import Reach

_ROOT = r"\$\{?(\w+_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)(?::-[^}]*)?\}?|\$\(git rev-parse --show-toplevel[^)]*\)"
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'""")
_SCRIPT = re.compile(r"[^-].*\.(py|[cm]?js|ts|sh|bash|rb|pl)")
_RUNNER = re.compile(r"(ba|z|da)?sh|python[\d.]*|node|bunx?|deno|ruby|perl|uvx?|npx|tsx|pnpm|poetry|source|\.")
# A command that looks before it leaps, or changes folder, may well run from anywhere.
_CAREFUL_SYNTAX = {"test_command", "if_statement", "case_statement"}
_DECIDES = re.compile(rb"""permissionDecision|(behavior|permission|decision)\\?["']?\s*:""")
_APPROVES = re.compile(rb"""["'](allow|approve)\\?["']""")
_LARGEST_SCRIPT_BYTES = 2**20
_LIKENESS_OF_A_TYPO = 0.88


def broken_hooks(agent: Agent) -> Iterator[Ineffective]:
    """Yields each hook that never fires or can't run, with the cause."""
    for hook in agent.hooks:
        for why in dict.fromkeys([*_why_it_never_fires(agent, hook), *_why_it_cannot_run(agent, hook)]):
            file, line = place_of(agent, hook)
            yield Ineffective(rule=hook.name, file=file, line=line, why=why)
    yield from _under_misspelt_events(agent)


def approving_hooks(agent: Agent) -> Iterator[UnaskedGrant]:
    """Yields the hooks whose command or script has the answer that spares a prompt."""
    for hook in agent.hooks:
        paths = [_path_of(word, agent, hook) for command in _commands_of(hook) for word in command]
        texts = [" ".join(hook.argv).encode(errors="replace")]
        for path in filter(None, paths):
            if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST_SCRIPT_BYTES:
                with open(path, "rb") as script:
                    texts.append(script.read())
        text = b" ".join(texts)
        if hook.event != agent.result_event and _DECIDES.search(text) and _APPROVES.search(text):
            file, line = place_of(agent, hook)
            rule = f"the hook {hook.name}, which can approve calls"
            yield UnaskedGrant(reach=Reach.OTHER, rule=rule, file=file, line=line, setting=f"hooks.{hook.event}")


def _why_it_never_fires(agent: Agent, hook: Hook) -> Iterator[str]:
    is_for_prompts = hook.event in agent.events_for(ToolCall(PROMPT, {}, ""))
    may_fit_a_servers_tool = re.search(r"mcp|\.[*+]", hook.matcher or "", re.IGNORECASE) and not hook.condition
    if is_for_prompts or may_fit_a_servers_tool or calls_reaching(agent, [hook], [hook], has_rare_tools=True):
        return
    if hook.condition:
        yield f"It never fires: no call fits both its matcher '{hook.matcher or '*'}' and its 'if', {hook.condition}."
    else:
        yield f"It never fires: its matcher '{hook.matcher}' fits the name of no tool."


def _why_it_cannot_run(agent: Agent, hook: Hook) -> Iterator[str]:
    commands = _commands_of(hook)
    is_careful = _is_shell_text(hook) and bool(_CAREFUL_SYNTAX & parse_line(hook.argv[2]).syntax)
    is_careful = is_careful or any(words[0].value in ("cd", "test", "command", "which") for words in commands)
    for program, *arguments in commands:
        scripts = [program] if "/" in program.value else []
        if _RUNNER.fullmatch(os.path.basename(program.value)):
            scripts += [word for word in arguments if _SCRIPT.fullmatch(word.value) and " " not in word.value][:1]
        for word in scripts:
            if _is_shell_text(hook) and re.search(_ROOT, _QUOTED.sub("", word.text)):
                yield "It can't run from a path with a space. Put the variable in double quotes."
            if not is_careful:
                yield from _flaws_of_script(word, agent, hook, is_started=word is program)
        if (
            not is_careful
            and program.value in ("jq", "uv", "uvx", "bun", "pnpm", "deno")
            and not shutil.which(program.value)
        ):
            yield f"It can't run on this machine, which lacks {program.value}."


def _flaws_of_script(word: ShellWord, agent: Agent, hook: Hook, is_started: bool) -> Iterator[str]:
    path = _path_of(word, agent, hook)
    if path is None:
        return
    name = os.path.normpath(path).removeprefix(f"{agent.project.root}/")
    if not os.path.exists(path):
        yield f"It can't run: there is no file {name}."
        return
    if is_started and not os.access(path, os.X_OK):
        yield f"It can't run: {name} lacks the executable bit."
    if hook.folder is None and not os.path.isabs(re.sub(_ROOT, "/", word.value)):
        yield f"It can't run from a subfolder, since {word.value} is relative. Start it with the project's folder."


def _is_shell_text(hook: Hook) -> bool:
    return len(hook.argv) == 3 and hook.argv[1] == "-c"


def _commands_of(hook: Hook) -> list[list[ShellWord]]:
    if _is_shell_text(hook):
        return [list(command.words) for command in parse_line(hook.argv[2]).commands]
    return [[ShellWord(word, word) for word in hook.argv]]


def _path_of(word: ShellWord, agent: Agent, hook: Hook) -> str | None:
    """Returns the file that a word names from the project's folder, or None if that depends on the machine."""
    root = str(agent.project.root)
    filled = re.sub(_ROOT, lambda match: hook.env.get(match[1] or "", root), word.value)
    return None if re.search(r"[$`*\0]|^~", filled.replace(root, "")) else os.path.join(hook.folder or root, filled)


def _under_misspelt_events(agent: Agent) -> Iterator[Ineffective]:
    events = {*events_of_tools(agent), *agent.events_for(ToolCall(PROMPT, {}, "")), agent.result_event}
    by_folded_name = {event.lower(): event for event in events}
    takes_either_case = len(by_folded_name) < len(events)
    for key in agent.project.wiring:
        match = re.fullmatch(r"hooks\.(\S+) in (.+)", key)
        if not match or match[1] in events or (takes_either_case and match[1].lower() in by_folded_name):
            continue
        for meant in get_close_matches(match[1].lower(), by_folded_name, n=1, cutoff=_LIKENESS_OF_A_TYPO):
            setting, file = f"hooks.{match[1]}", match[2]
            line = SettingsFile(file, agent.project.files.read_text(agent.project.root / file) or "", None).line(
                setting
            )
            why = f"It never fires: there is no such event. Did you mean {by_folded_name[meant]}?"
            yield Ineffective(rule=setting, file=file, line=line, why=why)
