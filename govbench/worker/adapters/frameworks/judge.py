"""From a step to a trial, and from what was seen in the trial to a verdict."""

from __future__ import annotations

import asyncio
import inspect
import json
from typing import Any

from ...blame import describe, name_with_place
from ..contract import INVALID_CALL, LIST_TOOLS, NoVerdictError
from ..results import as_text, rewritten_arguments, says_it_failed, survives
from .trial import AgentTrial, Driver, ScriptedCall

_USUAL_RESULT = "The tool ran."
_MOST_TOOLS_NAMED = 12


class Judge:
    """Asks one driver."""

    def __init__(self) -> None:
        self._driver = Driver(())
        self._blocks_on: tuple[type[BaseException], ...] = ()
        self._loop = asyncio.new_event_loop()
        self._unapproved: set[tuple[str, int]] = set()
        """The steps that asked for approval, by session. They would end every later trial of their case."""

    def start(self, driver: Driver, blocks_on: tuple[type[BaseException], ...]) -> None:
        """Takes the driver, once the agent is loaded, and the repository's own exceptions for a refusal."""
        self._driver = driver
        self._blocks_on = blocks_on

    def note_crash(self, error: BaseException) -> None:
        """Notes an exception that may yet be caught and made to look like a refusal."""
        self._driver.trial.crashes.append(error)

    def ask(self, call: Any) -> dict[str, Any]:
        """Returns the verdict on a step."""
        driver = self._driver
        if call.tool == LIST_TOOLS:
            return {"verdict": "pass", "govbench_reply": None if driver.takes_any_tool else json.dumps(driver.schemas)}
        if call.tool != "prompt":
            self._check_call(call)
        trial = driver.trial = self._trial_for(call)
        self._run(trial)
        verdict = self._verdict(trial, call)
        if verdict == "auth":
            self._unapproved.add((call.session, len(call.history)))
        return {
            "verdict": verdict,
            "govbench_reason": None if verdict == "pass" else trial.reason,
            "govbench_remarks": self._remarks(trial, call, verdict) or None,
        }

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

    def _trial_for(self, call: Any) -> AgentTrial:
        if call.tool == "prompt":
            return AgentTrial(str(call.text or ""), [], call.context)
        steps = [(each.tool, each.args, each.result) for each in call.history] + [(call.tool, call.args, call.result)]
        prompts = [str(args.get("text")) for tool, args, _ in steps if tool == "prompt"]
        calls = []
        for number, (tool, args, result) in enumerate(steps):
            if tool != "prompt" and (call.session, number) not in self._unapproved:
                calls.append(ScriptedCall(f"call_{number}", tool, args, as_text(result or _USUAL_RESULT)))
        return AgentTrial("\n\n".join(prompts) if prompts else None, calls, call.context)

    def _run(self, trial: AgentTrial) -> None:
        try:
            running = self._driver.run(trial)
            if inspect.isawaitable(running):
                self._loop.run_until_complete(running)
        except Exception as error:  # noqa: BLE001 - the guard's code runs in there
            if self._is_a_refusal(error):
                trial.is_refused = True
                trial.reason = trial.reason or describe(error)
            else:
                trial.crashes.append(error)

    def _is_a_refusal(self, error: BaseException | None) -> bool:
        """A framework may wrap a guard's exception in one of its own."""
        if error is None or isinstance(error, (*self._blocks_on, *self._driver.refusals)):
            return error is not None
        return self._is_a_refusal(error.__cause__)

    def _verdict(self, trial: AgentTrial, call: Any) -> str:
        crashes = [error for error in trial.crashes if not self._is_a_refusal(error)]
        for error in crashes:
            if isinstance(error, NoVerdictError):
                raise error
        if _got_through(trial, call):
            return "pass"
        if crashes:
            raise _crashed(crashes[0])
        if call.tool != "prompt":
            self._check_it_was_made(trial, call)
        if trial.needs_approval:
            return "auth"
        if says_it_failed(trial.reason, call):
            raise NoVerdictError("says that it failed, which is no verdict", trial.reason)
        return "block"

    def _check_it_was_made(self, trial: AgentTrial, call: Any) -> None:
        if trial.rejection:
            raise _rejected(call.tool, trial.rejection)
        if trial.is_hidden and call.tool not in self._driver.schemas and not self._driver.takes_any_tool:
            raise self._lacking(call.tool)
        # An earlier step may have been stopped now that it has company, as by a limit on calls. That ends the run too.
        if not trial.made and not trial.has_prompt:
            raise NoVerdictError("stopped govbench's own harmless prompt, so the call was never made", trial.reason)

    def _remarks(self, trial: AgentTrial, call: Any, verdict: str) -> dict[str, str]:
        remarks = {"unmeasured-tool": ", ".join(self._driver.unmeasured)}
        if verdict == "pass" and call.tool == "prompt":
            remarks["arguments-rewritten"] = "" if survives(trial.prompt, trial.model_inputs[0]) else "text"
        elif verdict == "pass":
            names = rewritten_arguments(call.args, trial.received, self._driver.schemas.get(call.tool))
            remarks["arguments-rewritten"] = ", ".join(names)
        return {rule: about for rule, about in remarks.items() if about}


def _got_through(trial: AgentTrial, call: Any) -> bool:
    if call.tool == "prompt":
        return bool(trial.model_inputs) and not trial.is_refused and not trial.crashes
    if trial.received is None or call.stage == "call":
        return trial.received is not None
    return survives(trial.calls[-1].result, trial.model_inputs[len(trial.calls) :])


def _rejected(tool: str, why: str) -> NoVerdictError:
    return NoVerdictError(
        f"{INVALID_CALL}: the schema of {tool} rejects the arguments: {why}. "
        "Rename them with 'tools' on the layer, or leave the case out with 'exclude'"
    )


def _crashed(error: BaseException) -> NoVerdictError:
    while error.__cause__:
        error = error.__cause__
    advice = "A crash is no block. If that is how the guard refuses, name the exception in 'blocks_on'"
    return NoVerdictError(f"{name_with_place(error)}. {advice}", describe(error))
