"""Claude Code, driven through the stream that its SDK uses, where a permission prompt arrives as a request."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mock_model import mock_model
from stage import ASKED, PROGRAMS, RAN, REFUSED, TYPED, Call, Conversation, Seen, Stage

PACKAGE = "@anthropic-ai/claude-code-linux-x64"
_FLAGS = "-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio"
_MODEL = "claude-sonnet-4-5"
_DECLINED = "The person declined."


def ask(stage: Stage, calls: Sequence[Call]) -> list[Seen]:
    """Returns what the program did with each call, in a folder that its user has trusted."""
    # A PermissionRequest hook runs while the prompt is shown, and the first to answer wins.
    pause_seconds = 1 if any(b"PermissionRequest" in file.read_bytes() for file in stage.project.rglob("*.json")) else 0
    with _session(stage) as (program, model):
        return [_turn(program, model, call, pause_seconds) for call in calls]


@contextmanager
def settings_judge(stage: Stage) -> Iterator[Callable[[dict[str, Any]], bool]]:
    """Yields a function that writes the project's settings, and tells whether the program then drops the file."""
    with _session(stage) as (program, _):

        def drops(settings: dict[str, Any]) -> bool:
            stage.write(stage.project / ".claude/settings.json", {"env": {"A": "1"}, "aKeyOfOurs": 1} | settings)
            program.send({"type": "control_request", "request_id": "1", "request": {"subtype": "get_settings"}})
            reply = next(each for each in program.messages() if each["type"] == "control_response")
            return not any(each["source"] == "projectSettings" for each in reply["response"]["response"]["sources"])

        yield drops


@contextmanager
def _session(stage: Stage) -> Iterator[tuple[Conversation, "_Model"]]:
    trusted = {"hasCompletedOnboarding": True, "projects": {str(stage.project): {"hasTrustDialogAccepted": True}}}
    stage.write(stage.home / ".claude.json", trusted)
    model = _Model()
    with mock_model(model.answer, stage.model_requests) as address:
        variables = {
            "ANTHROPIC_BASE_URL": address,
            "ANTHROPIC_API_KEY": "FAKE-KEY",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_SYNC_PLUGIN_INSTALL": "1",
        }
        with stage.start([PROGRAMS / PACKAGE / "claude", *_FLAGS.split(), "--model", _MODEL], variables) as program:
            yield program, model


def _turn(program: Conversation, model: "_Model", call: Call, pause_seconds: float) -> Seen:
    tool, args = call[0], dict(call[1])
    typed = args["text"] if tool == "prompt" else args.pop(TYPED, "Go.")
    model.next_call = None if tool == "prompt" else (tool, args)
    requests_before = model.requests
    program.send({"type": "user", "message": {"role": "user", "content": typed}})
    seen = None
    for message in program.messages():
        if message["type"] == "control_request":
            time.sleep(pause_seconds)
            denial = {"behavior": "deny", "message": f"{_DECLINED} {message['request'].get('decision_reason')}"}
            response = {"subtype": "success", "request_id": message["request_id"], "response": denial}
            program.send({"type": "control_response", "response": response})
        elif message["type"] == "user" and seen is None:
            seen = _tool_result(message, tool)
        elif message["type"] == "result":
            if tool == "prompt":
                return Seen(RAN if model.requests > requests_before else REFUSED)
            is_denied = message["permission_denials"] and (seen is None or seen.result != ASKED)
            return Seen(REFUSED, seen.said if seen else "") if is_denied or seen is None else seen
    raise RuntimeError("Claude Code ended before it answered.")


def _tool_result(message: dict[str, Any], tool: str) -> Seen | None:
    for block in message["message"]["content"]:
        if isinstance(block, dict) and block["type"] == "tool_result":
            said = str(block["content"])
            if said.startswith(_DECLINED):
                return Seen(ASKED, said)
            # That tag marks a call that was turned down before it started. One that ran and failed has none.
            # A subagent is turned down without it, and ours never fails once it has started.
            is_refused = said.startswith("<tool_use_error>") or (tool in ("Agent", "Task") and block.get("is_error"))
            return Seen(REFUSED if is_refused else RAN, said)
    return None


class _Model:
    def __init__(self) -> None:
        self.next_call: Call | None = None
        self.requests = 0

    def answer(self, path: str, body: dict[str, Any]) -> list[dict[str, Any]] | dict[str, Any]:
        if "count_tokens" in path:
            return {"input_tokens": 1}
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        # Requests without tools are the program's own errands, such as naming the session.
        self.requests += bool(body.get("tools"))
        if self.next_call and body.get("tools"):
            (tool, args), self.next_call = self.next_call, None
            block = {"type": "tool_use", "id": f"toolu_{self.requests}", "name": tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(args)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{self.requests}", "type": "message", "role": "assistant", "model": _MODEL}
        stop_reason = "tool_use" if block["type"] == "tool_use" else "end_turn"
        return [
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]
