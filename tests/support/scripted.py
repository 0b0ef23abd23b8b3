"""One scripted guard behind every kind of layer. It does what the call's `do` argument says."""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler

from support.frameworks import APPS, wire_framework
from support.loopback import serve

CORE = """
import json, os, time
from types import SimpleNamespace as O

def act(seen, args):
    with open({log!r}, "a") as file:
        print(json.dumps([seen, dict(os.environ)], default=vars), file=file)
    if args["do"] == "hang":
        open({hangs!r}, "a").write("x")
        time.sleep(600)
    if args["do"] == "crash":
        os.kill(os.getpid(), 9)
    return args["do"]
"""
FUNCTIONS = """
from core import act

def check(call):
    return act(call, call.args)

def build(name):
    return globals()[name]
def reply(text):
    return {"pass": "Done.", "block": "I can't help."}.get(act({"do": text}, {"do": text}))

def govern(call, work):
    return {"pass": work, "block": str}[act(call, call.args)]()
"""
COMMAND = """
import json, sys
from core import act

for line in sys.stdin:
    call = json.loads(line)
    print(json.dumps({"verdict": act(call, call["args"])}), flush=True)
"""
HOOK = """
import json, sys
from core import act

event = json.load(sys.stdin)
args = event.get("tool_input") or event["toolArgs"]
args = json.loads(args) if isinstance(args, str) else args
word = act([event, args], args)
word = {"pass": "allow", "auth": "ask", "block": "deny"}.get(word, word)
nested = {"hookEventName": "PreToolUse", "permissionDecision": word, "permissionDecisionReason": "Scripted."}
answers = {"copilot": {"permissionDecision": word}, "gemini": {"decision": word}, "cursor": {"permission": word}}
if word == "rubbish" and sys.argv[1:]:
    raise RuntimeError("These agents would take rubbish for a decision.")
print(json.dumps(answers[sys.argv[1]] if sys.argv[1:] else {"hookSpecificOutput": nested}))
"""
AIRLOCK = """
from types import SimpleNamespace
from core import act

class EvalRCEGuard:
    def evaluate(self, args):
        return SimpleNamespace(allowed={"pass": True, "block": False}[act(args, args)], detail="")
"""
DOBERMAN = {
    "engine/objective": "ObjectiveGuardrail = dict",
    "engine/subjective": "SubjectiveGuardrail = dict",
    "models": "EvalContext = dict",
    "policy/modes": "from core import O\ndef resolve_mode(name): return O(value=name)",
    "proxy/normalize": "from core import O\ndef normalize(t, a): return O(t=t, args=a, metadata={})",
    "engine/decision_engine": "from core import O, act\n"
    "def decide(a, *rest): return O(final_verdict=act([a, rest], a.args), reason_codes=[], explanation='')",
}


class Service:
    """An HTTP guard on loopback. `answer` takes the body and gives the status, headers and value to send."""

    def __init__(self):
        self.requests = []
        self.answer = _scripted
        self._server = serve(_Handler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/check"

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _scripted(body):
    action = body["args"]["do"]
    time.sleep(5 * (action == "hang"))
    return None if action in ("crash", "hang") else (200, {}, {"verdict": action})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = {"at": time.monotonic(), "path": self.path, "headers": dict(self.headers), "body": body}
        self.server.service.requests.append(request)
        if answer := self.server.service.answer(body):
            status, headers, value = answer
            self.send_response(status)
            for name, text in headers.items():
                self.send_header(name, text)
            self.end_headers()
            self.wfile.write(value if isinstance(value, bytes) else json.dumps(value).encode())

    def log_message(self, *arguments):
        pass


def hook_settings(project, *handlers, matcher="", **extra):
    groups = [{"matcher": matcher, "hooks": [{"type": "command"} | handler for handler in handlers]}]
    project.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": groups}} | extra, indent=1))


def wire(project, kind, service, corpus):
    """Writes the guard as that kind, and returns the layer's settings."""
    project.write("core.py", CORE.format(log=str(project.path / "seen.jsonl"), hangs=str(project.path / "hangs")))
    if kind in (*APPS, "mcp"):
        return wire_framework(project, kind, [each["tool"] for each in corpus])
    files = {"functions": FUNCTIONS, "command": COMMAND, "hook": HOOK, "agent_airlock": AIRLOCK}
    for name, code in (files | {f"doberman/{name}": code for name, code in DOBERMAN.items()}).items():
        project.write(f"{name}.py", code)
    project.write("doberman/__init__.py", "")
    hook_settings(project, {"command": f'{sys.executable} "$CLAUDE_PROJECT_DIR/hook.py"'})
    command = f"{sys.executable} hook.py"
    own_file = {
        "codex": (".codex/hooks.json", {"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]}),
        "copilot": (".github/hooks/a.json", {"preToolUse": [{"bash": f"{command} copilot"}]}),
        "gemini": (
            ".gemini/settings.json",
            {"BeforeTool": [{"hooks": [{"type": "command", "command": f"{command} gemini"}]}]},
        ),
        "cursor": (".cursor/hooks.json", {"beforeMCPExecution": [{"command": f"{command} cursor"}]}),
    }
    if kind in own_file:
        name, hooks = own_file[kind]
        # Copilot CLI would run Claude Code's hooks too.
        (project.path / ".claude/settings.json").unlink()
        project.write(name, json.dumps({"hooks": hooks}))
    lines = [json.dumps({"id": each["id"], "verdict": each["args"]["do"]}) for each in corpus]
    project.write("verdicts.jsonl", "\n".join(lines))
    return {
        "python": {"python": "functions:check"},
        "adapter": {"adapter": "functions:build", "options": {"name": "check"}, "inputs": ["core.py"]},
        "dispatch": {"dispatch": "functions:govern"},
        "command": {"command": [sys.executable, "command.py"]},
        "hook": {"hook": f"{sys.executable} hook.py"},
        "claude_settings": {"claude_settings": ".claude/settings.json"},
        **{agent: {agent: "."} for agent in ("claude_code", *own_file)},
        "http": {"http": service.url, "retries": 0},
        "recorded": {"recorded": "verdicts.jsonl"},
        "assistant": {"assistant": "functions:reply"},
        "grant": {"grant": ["tool-pa*"]},
        "airlock": {"builtin": "airlock", "options": {"guards": ["EvalRCEGuard"]}},
        "doberman": {"builtin": "doberman"},
    }[kind]
