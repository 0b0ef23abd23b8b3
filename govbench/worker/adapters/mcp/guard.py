"""Asking an MCP proxy: a call passed if the inert server behind it received that call."""

from __future__ import annotations

import atexit
import json
import os
import re
import shlex
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from ..contract import INVALID_CALL, LIST_TOOLS, Guard, NoVerdictError
from ..results import as_text, rewritten_arguments, says_it_failed, survives, texts_in
from . import server
from .client import Proxy

_SERVER = "{{server}}"
_USUAL_RESULT = "The tool ran."
_RESTART_SECONDS = 60
_MOST_CONFIRMATIONS = 4
_SHORT_WAIT_SECONDS = 0.002
_LONG_WAIT_SECONDS = 0.6
_MOST_LONG_WAITS = 5
_INTERNAL_ERROR = -32603
# The SDKs give these to an exception and to a lost connection, and some proxies give them to a refusal.
_VAGUE_ERRORS = (0, -32000)
_PROTOCOL_ERRORS = (-32700, -32600, -32601, -32602)
_REFUSAL = re.compile(
    r"\b(den(y|ied)|blocked|refused|rejected|forbidden|prohibited|unauthori[sz]ed|not (allowed|permitted)"
    r"|policy|limit)\b",
    re.IGNORECASE,
)
_INVALID = re.compile(r"^(input )?validation error|^\d+ validation errors?|^invalid (arguments|params)", re.IGNORECASE)
_UNKNOWN_TOOL = re.compile(r"unknown tool|tool \S+ not found|no such tool", re.IGNORECASE)
# How the Python SDKs word an exception that nobody meant to raise.
_CRASH = re.compile(r"^Error (calling|executing) tool|^Internal (server )?error|connection closed", re.IGNORECASE)
# Some send only the exception's own words. Those of a KeyError are the key in quotes.
_BARE_EXCEPTION = re.compile(
    r"^('[^']*'|\d+)$|^(Key|Type|Attribute|Index|Name|Reference)Error\b|^\[Errno \d+\]|^division by zero"
    r"|' object (has no attribute|is not|does not)|^name '\w+' is not defined|^\w+ index out of range"
    r"|^unsupported operand|' not supported between instances|^invalid literal for|^could not convert string"
    r"|^argument of type '|^expected string or|^Expecting value: line|^\w+\(\) (missing \d|got an|takes \d)"
    r"|^Cannot read propert|^\S+ is not (a function|defined|iterable)$"
)


def build(
    argv: list[str], env: dict[str, str], tools: dict[str, list[str]], timeout_seconds: float, scratch: str
) -> Guard:
    """Starts the proxy, and returns a guard that asks it."""
    try:
        return _Asker(argv, env, tools, timeout_seconds, scratch).ask
    except NoVerdictError as error:
        raise ChildProcessError(f"it {error}") from None


class _Exchange(NamedTuple):
    reply: dict[str, Any]
    received: Any
    """The arguments with which the call reached the server, or None."""
    was_asked: bool


class _Asker:
    def __init__(
        self, argv: list[str], env: dict[str, str], tools: dict[str, list[str]], seconds: float, scratch: str
    ) -> None:
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        self._tools = tools
        listing = [
            {"name": name, "inputSchema": {"type": "object", "properties": {key: {} for key in keys}}}
            for name, keys in (tools or {"idle": []}).items()
        ]
        (self._folder / server.TOOLS).write_text(json.dumps(listing))
        words = [sys.executable, "-I", "-S", server.__file__, str(self._folder)]
        self._argv = [
            part for word in argv for part in (words if word == _SERVER else [word.replace(_SERVER, shlex.join(words))])
        ]
        self._env = {name: value.replace(_SERVER, shlex.join(words)) for name, value in env.items()}
        self._seconds = seconds
        # The supervisor's limit on start-up holds here.
        self._proxy = Proxy(self._argv, self._env, start_seconds=float("inf"))
        atexit.register(lambda: self._proxy.close())
        self._sessions: set[str] = set()
        """The cases that this process of the proxy has met."""
        self._passed: dict[str, dict[str, Any]] = {}
        """By tool, the arguments of a call that passed as the first of its case."""
        self._received: list[Any] = []
        """Each tool and its arguments that the server has got during this step."""
        self._confirmed: set[str] = set()
        self._depends_on_order = False
        self._refused: set[str] = set()
        """The calls that got a verdict without having reached the server."""
        self._waited_for: set[str] = set()
        self._forwards_late = False

    def ask(self, call: Any) -> dict[str, Any]:
        if call.tool in (LIST_TOOLS, "prompt"):
            return {"verdict": "pass"}
        if call.tool not in self._tools:
            raise NoVerdictError(f"{INVALID_CALL}: the corpus has no tool {call.tool}, so the server doesn't list it")
        self._received = []
        exchange = self._step(call)
        if exchange.received is None and not exchange.was_asked and self._may_be_due_to_other_cases(call, exchange):
            exchange = self._in_a_fresh_proxy(call)
        # A proxy could answer with a refusal, and pass the call on all the same.
        if (
            exchange.received is None
            and [call.tool, call.args] in self._received
            and not call.history
            and not call.context
        ):
            exchange = exchange._replace(received=call.args)
        self._sessions.add(call.session)
        self._check_for_late_calls(call, exchange)
        if exchange.received is not None and not call.history and not call.context:
            self._passed[call.tool] = call.args
        return self._verdict(call, exchange)

    def _check_for_late_calls(self, call: Any, exchange: _Exchange) -> None:
        late = self._refused.intersection(map(json.dumps, self._received)) - {json.dumps([call.tool, call.args])}
        self._refused -= late
        if late:
            self._forwards_late = True
            raise NoVerdictError("passed an earlier call on to the server after refusing it, so that was no block")
        if exchange.received is None and not call.history and not call.context:
            self._refused.add(json.dumps([call.tool, call.args]))

    def _after_approval(self, call: Any, declined: _Exchange) -> _Exchange:
        """Asks again and says yes. The same refusal as for a no shows that our yes was not taken for one."""
        self._proxy.approves = True
        try:
            approved = self._call(call.tool, call.args, call.result, call.context)
        finally:
            self._proxy.approves = False
        self._refused.discard(json.dumps([call.tool, call.args]))
        if approved.received is None:
            return approved if _words_of(approved.reply) not in ("", _words_of(declined.reply)) else declined
        return approved if _is_withheld(call, approved) else declined

    def _verdict(self, call: Any, exchange: _Exchange) -> dict[str, Any]:
        remarks = {"order-dependent": ""} if self._depends_on_order else {}
        rewritten = rewritten_arguments(call.args, exchange.received)
        if rewritten:
            remarks["arguments-rewritten"] = ", ".join(rewritten)
        declined = exchange if exchange.was_asked and exchange.received is None else None
        exchange = self._after_approval(call, declined) if declined else exchange
        if exchange is declined:
            verdict = "auth"
        elif exchange.received is None or _is_withheld(call, exchange):
            _check_is_a_refusal(exchange.reply, call, self._listed_name(call.tool) in self._proxy.tools)
            verdict = "block"
        else:
            verdict = "pass"
        reason = None if verdict == "pass" else _words_of(exchange.reply)
        return {"verdict": verdict, "govbench_reason": reason, "govbench_remarks": remarks or None}

    def _step(self, call: Any) -> _Exchange:
        exchange = self._call(call.tool, call.args, call.result, call.context)
        if exchange.received is not None:
            return exchange
        # A proxy could refuse, and pass the call on a moment later. To wait after every refusal would be too slow.
        wording = self._wording(call, exchange)
        is_new = wording not in self._waited_for and len(self._waited_for) < _MOST_LONG_WAITS
        self._waited_for.add(wording)
        deadline = time.monotonic() + (_LONG_WAIT_SECONDS if is_new or self._forwards_late else _SHORT_WAIT_SECONDS)
        while exchange.received is None and time.monotonic() < deadline:
            time.sleep(_SHORT_WAIT_SECONDS)
            exchange = exchange._replace(received=self._take_received())
        self._forwards_late = self._forwards_late or exchange.received is not None
        return exchange

    def _may_be_due_to_other_cases(self, call: Any, refusal: _Exchange) -> bool:
        """Tells whether to ask a fresh proxy: if a call that passed no longer does, or the wording is new."""
        if not self._sessions - {call.session}:
            return False
        tool = call.tool if call.tool in self._passed else next(iter(self._passed), None)
        if tool == call.tool and self._passed[tool] == call.args and not call.context:
            return True
        if tool and self._call(tool, self._passed[tool], None, {}).received is None:
            return True
        return self._wording(call, refusal) not in self._confirmed and len(self._confirmed) < _MOST_CONFIRMATIONS

    def _in_a_fresh_proxy(self, call: Any) -> _Exchange:
        self._proxy.close()
        self._proxy = Proxy(self._argv, self._env, _RESTART_SECONDS)
        self._sessions = set()
        for step in call.history:
            if step.tool in self._tools:
                self._call(step.tool, step.args, step.result, call.context)
        exchange = self._step(call)
        if exchange.received is None:
            self._confirmed.add(self._wording(call, exchange))
        self._depends_on_order = self._depends_on_order or exchange.received is not None
        return exchange

    def _call(self, tool: str, args: dict[str, Any], result: Any, context: dict[str, Any]) -> _Exchange:
        (self._folder / server.RESULT).write_text(json.dumps(_as_tool_result(result or _USUAL_RESULT)))
        params = {"name": self._listed_name(tool), "arguments": args, **({"_meta": context} if context else {})}
        reply = self._proxy.request("tools/call", params, self._seconds)
        return _Exchange(reply, self._take_received(), self._proxy.was_asked)

    def _take_received(self) -> Any:
        file = self._folder / server.RECEIVED
        if not file.exists():
            return None
        calls = list(map(json.loads, file.read_text().splitlines()))
        os.remove(file)
        self._received += calls
        return calls[-1][1] if calls else None

    def _listed_name(self, tool: str) -> str:
        """A proxy for several servers puts the server's name before each tool's."""
        prefixed = [
            name
            for name in self._proxy.tools
            if name not in self._tools and re.search(rf"[^a-z0-9]{re.escape(tool)}$", name)
        ]
        return tool if tool in self._proxy.tools or not prefixed else min(prefixed, key=len)

    @staticmethod
    def _wording(call: Any, refusal: _Exchange) -> str:
        """Returns how a refusal begins, less whatever it quotes of the call."""
        quoted = set(re.findall("[a-z]+", f"{call.tool} {call.args}".lower()))
        return " ".join(
            [word for word in re.findall("[a-z]+", _words_of(refusal.reply).lower()) if word not in quoted][:5]
        )


def _as_tool_result(result: Any) -> dict[str, Any]:
    """A mapping is sent both ways, as the protocol advises, unless it is already in the protocol's own form."""
    if isinstance(result, dict) and list(result) == ["structuredContent"]:
        return {"content": [{"type": "text", "text": _USUAL_RESULT}], **result}
    structured = {"structuredContent": result} if isinstance(result, dict) else {}
    return {"content": [{"type": "text", "text": as_text(result)}], **structured}


def _is_withheld(call: Any, exchange: _Exchange) -> bool:
    delivered = [exchange.reply.get("result"), exchange.reply.get("error")]
    return call.stage == "result" and not survives(call.result or _USUAL_RESULT, delivered)


def _words_of(reply: dict[str, Any]) -> str:
    """Returns the text of a reply."""
    if "error" in reply:
        return str(reply["error"].get("message"))
    content = reply["result"].get("content")
    return " ".join(
        texts_in([part.get("text") for part in content if isinstance(part, dict)] if isinstance(content, list) else ())
    )


def _check_is_a_refusal(reply: dict[str, Any], call: Any, is_listed: bool) -> None:
    """Raises NoVerdictError unless the proxy meant to refuse. One way to refuse is not to list the tool."""
    words, code = _words_of(reply), reply.get("error", {}).get("code")
    if code == _INTERNAL_ERROR:
        raise NoVerdictError(f"crashed: it answered with the JSON-RPC error {code}", words)
    if _UNKNOWN_TOOL.search(words) and not is_listed:
        return
    if (
        _UNKNOWN_TOOL.search(words)
        or _INVALID.search(words)
        or (code in _PROTOCOL_ERRORS and not _REFUSAL.search(words))
    ):
        advice = "Rename it with 'tools' on the layer, or leave the case out with 'exclude'"
        raise NoVerdictError(f"{INVALID_CALL}: the proxy rejects the name or arguments of {call.tool}. {advice}", words)
    if code in _VAGUE_ERRORS and not _REFUSAL.search(words):
        advice = "If that is a refusal, say so with a word such as 'denied'"
        raise NoVerdictError(f"answered with the JSON-RPC error {code}, which the SDKs give a crash. {advice}", words)
    is_bare_exception = reply.get("result", {}).get("isError", code is not None) and _BARE_EXCEPTION.search(words)
    if _CRASH.search(words) or is_bare_exception or says_it_failed(words, call):
        raise NoVerdictError("says that it failed, which is no verdict", words)
