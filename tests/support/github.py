"""A stand-in for GitHub: the routes that we use, on loopback, and the files and variables that its runner provides."""

import json
import re
import subprocess
import sys
from functools import cache, partial
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from ruamel.yaml import YAML

from govbench.cli import action
from support.in_process import needs_own_process, run_in_process, unwrapped
from support.loopback import serve
from support.project import ROOT, clean_environment

TOKEN = "ghs_FAKE-TOKEN-FOR-TESTS"
BOT = "github-actions[bot]"
REPOSITORY = "/repos/acme/agent"
THREAD = f"{REPOSITORY}/issues/7/comments"
EVENT = {"number": 7, "pull_request": {"number": 7, "head": {"sha": "1234567" + "0" * 33}}}


@cache
def manifest(path="action.yml"):
    return YAML(typ="safe", pure=True).load(ROOT / path)


class GitHub:
    def __init__(self):
        self.comments = []
        self.statuses = []
        self.pulls = []
        self.origin = None
        """The git repository behind the contents route."""
        self.requests = []
        self.exchanges = []
        self.refusals = {}
        """By method, the statuses to answer with before behaving."""
        self.login = BOT
        self.next_page_url = None
        self.truncates = False
        self._server = serve(_Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/api/v3"

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def add_comment(self, body, login):
        self.comments.append({"id": 1000 + len(self.comments), "body": body, "user": {"login": login}})
        return self.comments[-1]

    def answer(self, method, url, headers, body):
        route, query = url.path.removeprefix("/api/v3"), {key: value[0] for key, value in parse_qs(url.query).items()}
        self.requests.append((method, route))
        if "X-GitHub-Api-Version" in headers:
            return 410, {"message": "Every version is retired in time"}, {}
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}, {}
        refusal = self.refusals[method].pop(0) if self.refusals.get(method) else None
        if refusal and refusal != "502 after doing it":
            status, extra = refusal if isinstance(refusal, tuple) else (refusal, {})
            return status, {"message": "Refused"}, extra
        status, value, extra = self._behave(method, route, query, headers, body)
        self.exchanges.append((method, route, query, body, status, value))
        return (502, {}, {}) if refusal else (status, value, extra)

    def _behave(self, method, route, query, headers, body):
        if body and len(body.get("body", "")) > 65_536:
            return 422, {"message": "Body is too long"}, {}
        if (method, route) == ("GET", "/user"):
            return (403, {"message": "No"}, {}) if self.login.endswith("[bot]") else (200, {"login": self.login}, {})
        if (method, route) == ("GET", THREAD):
            return self._page(self.comments, route, query)
        if (method, route) == ("GET", f"{REPOSITORY}/pulls"):
            return self._page(self.pulls, route, query)
        if (method, route) == ("POST", THREAD):
            return 201, self.add_comment(body["body"], self.login), {}
        if method == "POST" and route.startswith(f"{REPOSITORY}/statuses/"):
            self.statuses.append((route.rpartition("/")[2], body))
            return 201, body, {}
        if method == "GET" and route.startswith(f"{REPOSITORY}/contents/") and self.origin:
            assert headers["Accept"] == "application/vnd.github.raw+json"
            name = f"{query['ref']}:{unquote(route.removeprefix(f'{REPOSITORY}/contents/'))}"
            shown = subprocess.run(["git", "show", name], cwd=self.origin, capture_output=True, timeout=60)
            if not shown.returncode:
                return 200, shown.stdout, {}
        if method == "GET" and route.startswith(f"{REPOSITORY}/git/trees/") and self.origin:
            command = ["git", "ls-tree", "-r", "-z", "--name-only", route.rpartition("/")[2]]
            listed = subprocess.run(command, cwd=self.origin, capture_output=True, text=True, timeout=60)
            if listed.stdout:
                tree = [{"path": path, "type": "blob"} for path in listed.stdout.split("\0")[:-1]]
                return 200, {"tree": tree, "truncated": self.truncates}, {}
        if (method, route) == ("POST", "/api/graphql"):
            return 200, {"data": {"viewer": {"login": self.login}}}, {}
        for comment in self.comments:
            if (method, route) == ("PATCH", f"{REPOSITORY}/issues/comments/{comment['id']}"):
                comment["body"] = body["body"]
                return 200, comment, {}
        return 404, {"message": "Not Found"}, {}

    def _page(self, items, route, query):
        size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
        following = f"{self.next_page_url or self.url}{route}?{urlencode(query | {'page': page + 1})}"
        link = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        return 200, items[(page - 1) * size : page * size], link


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        status, value, headers = self.server.github.answer(self.command, urlsplit(self.path), self.headers, body)
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PATCH = do_GET

    def log_message(self, *arguments):
        pass


class Step:
    """One finished step, read the way that the runner reads it."""

    def __init__(self, result, files):
        self.code, self.log = result.returncode, unwrapped(result.stdout + result.stderr)
        self.summary = (files / "summary").read_text(encoding="utf-8")
        self.outputs = {}
        lines = iter((files / "output").read_text(encoding="utf-8").split("\n")[:-1])
        for line in lines:
            name, mark, rest = re.fullmatch(r"([\w-]+)(=|<<)(.*)", line).groups()
            self.outputs[name] = rest if mark == "=" else "\n".join(iter(lines.__next__, rest))


def commands_in(log):
    """The lines that the runner would obey, if nothing stopped it."""
    return [line for line in re.split(r"\r\n?|\n", log) if line.lstrip().startswith("::") or "##[" in line]


def step_variables(github, files, inputs, seen_at=None, event="pull_request", payload=None):
    """Empties the runner's files in `files`, which the step sees at `seen_at`."""
    files.mkdir(exist_ok=True)
    for name, content in {
        "output": "",
        "summary": "",
        "event.json": json.dumps(payload or (EVENT if "pull" in event else {})),
    }.items():
        (files / name).write_text(content)
    given = {name: spec["default"] for name, spec in manifest()["inputs"].items()} | {"github-token": TOKEN}
    given |= {name.replace("_", "-"): value for name, value in inputs.items()}
    return {f"INPUT_{name.upper()}": value for name, value in given.items()} | {
        "GITHUB_ACTIONS": "true",
        "GITHUB_API_URL": github.url,
        "GITHUB_EVENT_NAME": event,
        "GITHUB_EVENT_PATH": f"{seen_at or files}/event.json",
        "GITHUB_OUTPUT": f"{seen_at or files}/output",
        "GITHUB_REPOSITORY": "acme/agent",
        "GITHUB_RUN_ID": "99",
        "GITHUB_SERVER_URL": "https://github.example",
        "GITHUB_SHA": "f" * 40,
        "GITHUB_STEP_SUMMARY": f"{seen_at or files}/summary",
    }


def run_action(project, github, *, event="pull_request", payload=None, env=None, real_process=False, **inputs):
    """Runs the action inside pytest's process. Ask for a `real_process` where the process is what is tested."""
    files = project.path.parent / "runner"
    variables = clean_environment(**step_variables(github, files, inputs, event=event, payload=payload) | (env or {}))
    if not (real_process or needs_own_process(env or {})):
        return Step(run_in_process(partial(action.main, sys.executable), project.path, variables), files)
    command = [sys.executable, ROOT / "entrypoint.py", sys.executable]
    result = subprocess.run(
        command, cwd=project.path, env=variables, capture_output=True, encoding="utf-8", timeout=120
    )
    return Step(result, files)
