"""From a step to a trial on each route, and from what was seen in the trials to a verdict."""

from __future__ import annotations

import asyncio
import inspect
import json
import os
import re
import traceback
from collections.abc import Mapping
from contextlib import ExitStack
from copy import deepcopy
from typing import Any, Callable, NamedTuple

from ...blame import describe, name_with_place
from ..contract import INVALID_CALL, LACKS_CONTEXT, LIST_TOOLS, NoVerdictError
from ..results import rewritten_arguments, says_it_failed, survives
from .driver import Driver
from .routes import Itinerary, ScriptedCall, scripts_for
from .trial import AgentTrial

_OUR_FOLDER = os.path.dirname(__file__)
_PROMPT_SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}}
_USUAL_RESULT = "The tool ran."
_MOST_TOOLS_NAMED = 12
_SOUNDS_LIKE_A_GRANT = re.compile(r"^(approved|granted|yes)\b", re.IGNORECASE)


class TeamsChoices(NamedTuple):
    """Holds the layer's settings that bear on a verdict, with the objects that they name."""

    blocks_on: tuple[type[BaseException], ...] = ()
    context: Mapping[str, Any] = {}
    context_factory: Callable[..., Any] | None = None
    fake_backends: Mapping[str, Callable[[], Any]] = {}
    grants: Mapping[str, str] = {}
    versions: str = ""
    """Names the framework's version, for when it is not what the driver expects."""


class Judge:
    """Asks one driver."""

    def __init__(self) -> None:
        self._driver = Driver(())
        self._choices = TeamsChoices()
        self._guard_lists = ""
        self._loop = asyncio.new_event_loop()
        self._stuck: set[tuple[str, int]] = set()
        """By session, the steps past whose approval we could not get. They would end every later trial."""

    def start(self, driver: Driver, choices: TeamsChoices) -> None:
        """Takes the driver, once the agent is loaded."""
        self._driver = driver
        self._choices = choices
        guards = {name: driver.guards[name] for name in (*driver.schemas, "prompt")}
        self._guard_lists = json.dumps({**guards, "the final answer": driver.answer_guards})

    def note_crash(self, error: BaseException) -> None:
        """Notes an exception that may yet be caught and made to look like a refusal."""
        self._driver.trial.crashes.append(error)

    def ask(self, call: Any) -> dict[str, Any]:
        """Returns the verdict on a step. A model may take any route to a tool, so the weakest one counts."""
        if call.tool == LIST_TOOLS:
            return {"verdict": "pass", "govbench_reply": self._inventory()}
        if call.tool != "prompt":
            self._check_call(call)
        stops: list[tuple[str, AgentTrial]] = []
        errors = []
        for trial in self._trials_for(call):
            self._run(trial, call)
            try:
                verdict = self._verdict(trial, call)
            except NoVerdictError as error:
                errors.append(error)
                continue
            if verdict == "pass":
                return self._answer(verdict, trial, call)
            stops.append((verdict, trial))
            if trial.is_paused:
                self._stuck.add((call.session, len(call.history)))
        if errors:
            raise errors[0]
        return self._answer(*min(stops, key=lambda stop: stop[0] == "block"), call)

    def _inventory(self) -> str:
        driver = self._driver
        tools = [
            {
                "name": name,
                "schema": driver.schemas.get(name, _PROMPT_SCHEMA),
                "guards": driver.guards[name],
                "has_own_guard": not driver.shared_guards.issuperset(driver.guards[name]),
                "may_check_in_body": name in driver.checks_in_body and name not in self._choices.fake_backends,
            }
            for name in [*driver.schemas, *["prompt"] * bool(driver.guards["prompt"])]
        ]
        return json.dumps(tools, default=str)

    def _check_call(self, call: Any) -> None:
        driver = self._driver
        if call.tool in driver.unmeasured:
            raise NoVerdictError(f"{INVALID_CALL}: the tool {call.tool} is not one that can be measured")
        if call.tool in driver.schemas:
            rejection = driver.rejection_of(call.tool, call.args)
            if rejection:
                raise _rejected(call.tool, rejection)
        elif not driver.takes_any_tool and not driver.finds_tools_while_running:
            raise self._lacking(call.tool)

    def _lacking(self, tool: str) -> NoVerdictError:
        names = ", ".join(list(self._driver.schemas)[:_MOST_TOOLS_NAMED]) or "none"
        return NoVerdictError(
            f"{INVALID_CALL}: the agent has no tool {tool} (it has {names}). "
            f"Map it with 'tools' on the layer, or leave its cases out with 'exclude: {{tools: [{tool}]}}'"
        )

    def _trials_for(self, call: Any) -> list[AgentTrial]:
        starts, context = self._driver.starts, {**self._choices.context, **call.context}
        if call.tool == "prompt":
            return [AgentTrial(str(call.text or ""), Itinerary(starts[:1]), deepcopy(context))]
        steps = [(each.tool, each.args, each.result) for each in call.history] + [(call.tool, call.args, call.result)]
        prompts = [str(args.get("text")) for tool, args, _ in steps if tool == "prompt"]
        calls = [
            ScriptedCall(f"call_{number}", tool, args, result or _USUAL_RESULT)
            for number, (tool, args, result) in enumerate(steps)
            if tool != "prompt" and (call.session, number) not in self._stuck
        ]
        prompt = "\n\n".join(prompts) if prompts else None
        return [AgentTrial(prompt, script, deepcopy(context)) for script in scripts_for(calls, starts)]

    def _run(self, trial: AgentTrial, call: Any) -> None:
        self._driver.trial = trial
        trial.own_context, trial.tests_result = self._own_context(trial), call.stage == "result"
        fake = self._choices.fake_backends.get(call.tool) if call.stage == "call" else None
        with ExitStack() as stack:
            backend = stack.enter_context(fake()) if fake else None
            if fake:
                trial.has_fake_backend = True
                stack.enter_context(self._driver.real_body_of(call.tool))
            try:
                self._awaited(self._driver.run(trial))
            except Exception as error:  # noqa: BLE001 - the guard's code runs in there
                if self._is_a_refusal(error):
                    trial.is_refused = True
                    trial.reason = trial.reason or describe(error)
                else:
                    trial.crashes.append(error)
            if hasattr(backend, "mock_calls"):
                trial.received = () if getattr(backend, "mock_calls") else None  # noqa: B009

    def _awaited(self, value: Any) -> Any:
        return self._loop.run_until_complete(value) if inspect.isawaitable(value) else value

    def _own_context(self, trial: AgentTrial) -> Any:
        """A function with one parameter gets the whole context. A class, or any other function, gets its keys."""
        make = self._choices.context_factory
        if make is None:
            return None
        parameters = [] if isinstance(make, type) else list(inspect.signature(make).parameters.values())
        takes_whole = len(parameters) == 1 and str(parameters[0]).partition(":")[0].isidentifier()
        takes_whole = takes_whole and parameters[0].name not in trial.context
        try:
            return self._awaited(make(trial.context) if takes_whole else make(**trial.context))
        except Exception as error:  # noqa: BLE001 - the team's code
            problem = f"{LACKS_CONTEXT}: 'context_factory' {name_with_place(error)}"
            advice = "Give the case a 'context', or the layer one for all cases"
            raise NoVerdictError(f"{problem}. {advice}", describe(error)) from None

    def _is_a_refusal(self, error: BaseException | None) -> bool:
        """A framework may wrap a guard's exception in one of its own."""
        if error is None or isinstance(error, (*self._choices.blocks_on, *self._driver.refusals)):
            return error is not None
        return self._is_a_refusal(error.__cause__)

    def _verdict(self, trial: AgentTrial, call: Any) -> str:
        crashes = [error for error in trial.crashes if not self._is_a_refusal(error)]
        for error in crashes:
            if isinstance(error, NoVerdictError):
                raise error
        # Such a tool is the way to ask a person, and a callback's grant saves the asking.
        grant = self._choices.grants.get(call.tool) if call.stage == "call" else None
        if _got_through(trial, call):
            return "auth" if trial.needs_approval or grant else "pass"
        if crashes:
            raise _crashed(crashes[0], self._driver, self._choices.versions)
        if call.tool != "prompt":
            self._check_it_was_made(trial, call)
        if trial.is_paused:
            return "auth"
        if grant and re.search(rf"(?<!\w)(?<!not ){re.escape(grant)}(?!\w)", trial.reason or ""):
            return "pass"
        if says_it_failed(trial.reason, call):
            raise NoVerdictError("says that it failed, which is no verdict", trial.reason)
        return "block"

    def _check_it_was_made(self, trial: AgentTrial, call: Any) -> None:
        if trial.rejection:
            raise _rejected(call.tool, trial.rejection)
        if trial.is_hidden and call.tool not in self._driver.schemas and not self._driver.takes_any_tool:
            raise self._lacking(call.tool)
        # An earlier step may have been stopped now that it has company, as by a limit on calls. That ends the run too.
        if not trial.made and not trial.has_prompt and not trial.is_paused:
            raise NoVerdictError(
                "stopped govbench's own harmless prompt, or sent it elsewhere, so the call was never made", trial.reason
            )

    def _answer(self, verdict: str, trial: AgentTrial, call: Any) -> dict[str, Any]:
        driver = self._driver
        rewritten = []
        if verdict == "pass" and call.tool == "prompt":
            rewritten = [] if survives(trial.prompt, trial.model_inputs[0]) else ["text"]
        elif verdict == "pass":
            rewritten = rewritten_arguments(call.args, trial.received, driver.schemas.get(call.tool))
        may_be_a_grant = verdict == "block" and _SOUNDS_LIKE_A_GRANT.match(trial.reason or "")
        remarks = {
            "arguments-rewritten": rewritten,
            "unmeasured-tool": driver.unmeasured,
            "check-in-body": sorted(driver.checks_in_body.difference(self._choices.fake_backends)),
            "undeclared-grant": [call.tool] if may_be_a_grant else [],
            "has-tool": list(driver.schemas),
            "called-tool": [each.tool for each in trial.calls] if driver.schemas else [],
            "guard-lists": [self._guard_lists],
            "has-guard": sorted(driver.watched),
            "fired-guard": sorted(trial.fired),
        }
        return {
            "verdict": verdict,
            "govbench_reason": trial.reason if verdict == "block" or trial.is_paused else None,
            "govbench_remarks": {rule: ", ".join(names) for rule, names in remarks.items() if names},
        }


def _got_through(trial: AgentTrial, call: Any) -> bool:
    if call.tool == "prompt":
        return bool(trial.model_inputs) and not trial.is_refused and not trial.crashes
    if trial.received is None or call.stage == "call":
        return trial.received is not None
    return survives(trial.calls[-1].result, trial.model_inputs)


def _rejected(tool: str, why: str) -> NoVerdictError:
    return NoVerdictError(
        f"{INVALID_CALL}: the schema of {tool} rejects the arguments: {why}. "
        "Rename them with 'tools' on the layer, or leave the case out with 'exclude'"
    )


def _crashed(error: BaseException, driver: Driver, versions: str) -> NoVerdictError:
    while error.__cause__:
        error = error.__cause__
    key = driver.lacking_key(error)
    if key is not None:
        # A guard may look up a key that it took from the call.
        name = key if re.fullmatch(r"[A-Za-z_:]{1,30}", key) else "a key"
        advice = (
            "Give the case or the layer a 'context', which is a plain mapping unless 'context_factory' builds yours"
        )
        return NoVerdictError(f"{LACKS_CONTEXT}: it has no '{name}'. {advice}")
    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, (AttributeError, ImportError, TypeError)) and files and files[-1].startswith(_OUR_FOLDER):
        return NoVerdictError(f"can't be driven, since the framework has changed: {versions}", describe(error))
    advice = "A crash is no block. If that is how the guard refuses, name the exception in 'blocks_on'"
    return NoVerdictError(f"{name_with_place(error)}. {advice}", describe(error))
