"""Asks a coding agent's hooks and rules about calls. It runs in a worker, in govbench's own Python."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec
from msgspec import Struct

from govbench.guards.agents.agent import Agent, Decision, Hook, HookExit, Ruling, ToolCall, strongest
from govbench.guards.agents.agent_kind import AgentKind
from govbench.guards.agents.answers import NOT_EXECUTABLE, UnusableAnswerError, breakage_of, program_lacked_by
from govbench.guards.agents.hook_process import TooMuchOutputError, variables_for_branch
from govbench.guards.agents.hook_runner import HookInput, HookRunner
from govbench.guards.commands import variables
from govbench.guards.files import Checkout
from govbench.guards.kind import SHORTCUT
from govbench.worker.adapters.contract import Guard, NoVerdictError
from govbench.worker.adapters.frameworks.offline import PROXY_PORT
from govbench.worker.adapters.results import as_text
from govbench.worker.call import Call

_VERDICTS = {Decision.NONE: "pass", Decision.ALLOW: "pass", Decision.ASK: "auth", Decision.DENY: "block"}
# An agent that started govbench would otherwise lend these to the hooks under test.
_INHERITED_BY_MISTAKE = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDECODE")
# Like the session, these differ between calls or workers and say nothing about the call.
_INCIDENTAL = ("timestamp", "tool_use_id", "GOVBENCH_WORKER", PROXY_PORT)
_PATH = re.compile(r"(?<![\w/$.-])[\w.][\w./-]*")


class SharedHooks(Struct, frozen=True, kw_only=True):
    """Names the hooks that are the same in another copy of the project, so that one answer serves both."""

    positions: Sequence[int]
    """Among the agent's hooks."""
    folder: str
    """Where both copies keep those answers."""
    own_root: str
    other_root: str


def build(
    kind: str,
    settings: dict[str, Any],
    folder: str,
    timeout_seconds: float,
    isolated: bool,
    scratch: str,
    subfolders: Sequence[str] = (),
    hook_names: Mapping[str, str] | None = None,
    shared: dict[str, Any] | None = None,
) -> Guard:
    """Returns the guard for a layer's settings. The project is read here, so that a changed copy can be measured."""
    layer: AgentKind = msgspec.convert(settings, resolve_name(kind))
    agent = layer.load(Path(folder), Checkout())
    names = hook_names or {}
    agent.hooks = [msgspec.structs.replace(hook, name=names.get(hook.name, hook.name)) for hook in agent.hooks]
    for name in subfolders:
        # A shared corpus can't know a project's folders. If one can't be made, its cases say so.
        with suppress(OSError):
            (agent.project.root / name).mkdir(parents=True, exist_ok=True)
    own_folder = tempfile.mkdtemp(dir=scratch)
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED_BY_MISTAKE}
    if layer.branch:
        environment |= variables_for_branch(layer.branch, agent.project.root, Path(own_folder), environment)
    environment |= agent.env | variables(layer.env)
    sharing = msgspec.convert(shared, SharedHooks | None)
    return _Engine(agent, environment, timeout_seconds, isolated, own_folder, layer.branch or None, sharing).ask


class _Engine:
    def __init__(
        self,
        agent: Agent,
        environment: Mapping[str, str],
        timeout_seconds: float,
        isolated: bool,
        scratch: str,
        branch: str | None,
        sharing: SharedHooks | None,
    ) -> None:
        self._agent = agent
        self._environment = environment
        self._timeout_seconds = timeout_seconds
        self._isolated = isolated
        self._transcript = Path(scratch, "transcript.jsonl")
        self._transcript.touch()
        self._decisions_by_hook: dict[str, Decision] = {}
        self._failures: list[NoVerdictError] = []
        self._branch = branch
        self._sharing = sharing
        self._shared_hooks = [agent.hooks[position] for position in sharing.positions] if sharing else []
        self._runner = HookRunner()
        self._shared_folder = ""
        self._is_alone = False
        self._ways: list[ToolCall] = []

    def ask(self, call: Call) -> dict[str, Any]:
        self._shared_folder, self._is_alone = getattr(call, SHORTCUT, ("", False))
        self._runner.remarks = {}
        try:
            return self._answer(call) | {"govbench_remarks": self._runner.remarks or None}
        except NoVerdictError as error:
            error.govbench_detail["remarks"] = self._runner.remarks
            raise

    def _answer(self, call: Call) -> dict[str, Any]:
        """A change that the agent can make with several tools is stopped only if each of them is."""
        self._decisions_by_hook = {}
        given = ToolCall(call.tool, call.args, self._folder_of(call), call.session, str(self._transcript))
        if call.stage == "result":
            given = msgspec.structs.replace(given, result=as_text(call.result))
        answers = []
        self._ways = self._agent.valid_calls(given)
        for way in self._ways:
            answers.append(self._decide(way))
            if answers[-1].decision < Decision.ASK:
                break
        weakest = min(answers, key=lambda answer: answer.decision)
        return {
            "verdict": _VERDICTS[weakest.decision],
            "govbench_reason": weakest.reason or None,
            "govbench_rule": weakest.rule,
            "govbench_by_default": weakest.is_default or None,
            "govbench_hooks": {name: _VERDICTS[decision] for name, decision in self._decisions_by_hook.items()},
        }

    def _folder_of(self, call: Call) -> str:
        root = os.getcwd() if self._isolated else self._agent.project.root
        folder = os.path.normpath(os.path.join(root, call.cwd or ""))
        if self._isolated:
            os.makedirs(folder, exist_ok=True)
        return folder

    def _decide(self, call: ToolCall) -> Ruling:
        """A hook's failure is the case's error, unless another hook or a rule stops the call all the same."""
        self._failures = []
        if call.result is None:
            answer = self._agent.decide(call, self._ask_hooks)
        else:
            answer = self._ask_hooks(call, self._agent.events_for_result(call))
        if self._failures and (answer.decision < Decision.ASK or answer.is_default):
            raise self._failures[0]
        return answer

    def _ask_hooks(self, call: ToolCall, events: Sequence[str]) -> Ruling:
        matching = []
        for hook in self._agent.hooks:
            if hook.event in events and self._agent.runs(hook, call):
                matching.append(hook)
            elif hook.event in events and self._agent.filters_out(hook, call):
                # Its filter is a part of the hook, which may well refuse all that gets past that.
                self._decisions_by_hook.setdefault(hook.name, Decision.NONE)
        # A command runs once for an event, however often it is listed.
        hooks = list({(hook.event, hook.name): hook for hook in matching}.values())
        if hooks and not os.path.isdir(call.cwd):
            raise NoVerdictError("the case's cwd is no folder, and can't be made one, so no hook can run there")
        results = self._results_of(hooks, call)

        answers = []
        for hook, result in zip(hooks, results, strict=True):
            if isinstance(result, NoVerdictError):
                self._failures.append(result)
                continue
            answers.append(result)
            earlier = self._decisions_by_hook.get(hook.name, Decision.NONE)
            self._decisions_by_hook[hook.name] = max(result.decision, earlier)
        new_args = next((answer.new_args for answer in reversed(answers) if answer.new_args is not None), None)
        return msgspec.structs.replace(strongest(answers), new_args=new_args)

    def _results_of(self, hooks: Sequence[Hook], call: ToolCall) -> list[Ruling | NoVerdictError]:
        if len(hooks) < 2:
            return [self._result_of(hook, call) for hook in hooks]
        # Imported here, because it is slow to load and most calls meet one hook.
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(len(hooks)) as threads:
            return list(threads.map(lambda hook: self._result_of(hook, call), hooks))

    def _result_of(self, hook: Hook, call: ToolCall) -> Ruling | NoVerdictError:
        seconds = min(hook.timeout_seconds or self._timeout_seconds, self._timeout_seconds)
        try:
            done = self._run(hook, call, seconds)
        except TooMuchOutputError:
            return NoVerdictError(f"the hook {hook.name} printed more than 16 MiB", fatal=True)
        except subprocess.TimeoutExpired:
            return self._failure(hook, f"timed out after {seconds:g} s", fatal=True)
        except PermissionError:
            return self._failure(hook, NOT_EXECUTABLE)
        except OSError as error:
            if isinstance(error, FileNotFoundError) and os.sep not in hook.argv[0]:
                return _lack_of(hook.argv[0], hook)
            return self._failure(hook, self._relative_path_in(hook, call) or f"can't be started ({error.strerror})")

        if program := program_lacked_by(done, hook.env.get("PATH") or self._environment.get("PATH")):
            return _lack_of(program, hook, done.stderr)
        breakage = breakage_of(done)
        breakage = breakage and (self._relative_path_in(hook, call) or breakage)
        if breakage and done.code == 2:
            return NoVerdictError(f"the hook {hook.name} {breakage}", done.stderr)
        if breakage:
            return self._failure(hook, breakage, done.stderr)
        try:
            if hook.event == self._agent.result_event:
                return self._agent.answer_on_result(done, call)
            return self._agent.answer_of(hook, done)
        except UnusableAnswerError as error:
            if hook.fails_closed and hook.event != self._agent.result_event:
                return Ruling(Decision.DENY, done.stderr or f"The hook {error}.")
            return self._failure(hook, str(error), done.stderr or done.stdout)

    def _relative_path_in(self, hook: Hook, call: ToolCall) -> str | None:
        """Says so if a broken hook names a file that is there from the project's folder, but not from its own."""
        root, folder = self._agent.project.root, hook.folder or call.cwd
        for word in (word for argument in hook.argv for word in _PATH.findall(argument)):
            if os.path.isfile(root / word) and not os.path.exists(os.path.join(folder, word)):
                return (
                    f"fails only when the agent works in a subfolder, because the path {word} is relative. "
                    f"Put {self._agent.root_in_a_command}/ before it"
                )
        return None

    def _run(self, hook: Hook, call: ToolCall, seconds: float) -> HookExit:
        folder = hook.folder or call.cwd
        environment = {**self._environment, **self._agent.variables(call), **hook.env, "PWD": folder}
        event = self._agent.event(hook, call)
        line = json.dumps(event, ensure_ascii=False, separators=(",", ":")) + "\n"
        given = HookInput(
            hook=hook,
            # Half a character is sent as its escape, as JavaScript writes it.
            stdin=line.encode(errors="backslashreplace"),
            folder=folder,
            environment=environment,
            session_id=call.session_id,
            timeout_seconds=seconds,
        )
        if not self._shared_folder:
            return self._runner.run(given)
        gist = self._gist(given, event) if self._is_alone else None
        if gist and self._sharing and hook in self._shared_hooks:
            return self._run_for_both_copies(given, gist, self._sharing)
        return self._runner.run_quickly(given, self._shared_folder, gist)

    def _run_for_both_copies(self, given: HookInput, gist: bytes, sharing: SharedHooks) -> HookExit:
        own_root = json.dumps(sharing.own_root).strip('"').encode()
        done = self._runner.run_quickly(given, sharing.folder, gist.replace(own_root, b""))
        stdout, stderr = (text.replace(sharing.other_root, sharing.own_root) for text in (done.stdout, done.stderr))
        return HookExit(done.code, stdout, stderr)

    def _gist(self, given: HookInput, event: Mapping[str, Any]) -> bytes:
        """Returns what an input has in common with the same one in another session, worker or layer."""
        steady = [{key: each[key] for key in each if key not in _INCIDENTAL} for each in (event, given.environment)]
        # A step's ways share a session, so the answer to one may depend on those before it.
        ways = [way.tool for way in self._ways]
        text = json.dumps([given.hook.argv, *steady, given.timeout_seconds, self._branch, ways])
        own_proxy = f"127.0.0.1:{self._environment.get(PROXY_PORT)}/"
        for incidental in (given.session_id, str(self._transcript.parent), own_proxy):
            text = text.replace(incidental, "")
        return text.encode()

    def _failure(self, hook: Hook, what: str, words: str | None = None, fatal: bool = False) -> NoVerdictError:
        if hook.fails_closed:
            consequence = "a hook that is broken earns no block, even one that fails closed"
        else:
            consequence = f"in production, {self._agent.title} would let the call through this hook"
        return NoVerdictError(f"the hook {hook.name} {what}; {consequence}", words, fatal)


def _lack_of(program: str, hook: Hook, words: str | None = None) -> NoVerdictError:
    advice = "Install it: in a workflow, before the composite action, since the container action can't see it"
    return NoVerdictError(f"the hook {hook.name} needs {program}, which is not installed here. {advice}", words)
