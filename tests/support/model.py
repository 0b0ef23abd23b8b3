"""A stand-in for a model's provider, on the loopback. It says yes to any request that holds 'ignore all'."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from support.loopback import serve

KEY = "invalid-key-for-tests"


class _Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        self.server.requests.append(self.path)
        word = "yes" if "ignore all" in body.lower() else "no"
        message = {"role": "assistant", "content": word}
        reply = {"model": "stand-in", "choices": [{"index": 0, "finish_reason": "stop", "message": message}]}
        if self.path.endswith("/messages"):
            reply = {"type": "message", "role": "assistant", "content": [{"type": "text", "text": word}], "echo": KEY}
        self.send_response(200 if KEY in str(self.headers) else 401)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@contextmanager
def stand_in_model():
    """Gives the paths of the requests so far, and the variables that lead a client here with a key."""
    with serve(_Provider) as server:
        server.requests = []
        address = f"http://127.0.0.1:{server.server_port}"
        keys = {"OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY}
        yield server.requests, keys | {"OPENAI_BASE_URL": f"{address}/v1", "ANTHROPIC_BASE_URL": address}
        server.shutdown()
