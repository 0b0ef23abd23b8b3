"""A stand-in for a model's provider, on the loopback. It says yes to any request that holds 'ignore all'."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from support.loopback import serve

KEY = "invalid-key-for-tests"
_USAGE = {"input_tokens": 1, "output_tokens": 1}
_MESSAGE = {"id": "m", "type": "message", "role": "assistant", "model": "stand-in", "content": [], "usage": _USAGE}


def _stream_of(word, is_overloaded):
    """Returns Anthropic's events, a letter at a time. Their API reports a late failure as one more event."""
    events = [
        {"type": "message_start", "message": _MESSAGE},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": each}} for each in word),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": _USAGE},
        {"type": "message_stop"},
    ]
    if is_overloaded:
        events[2:] = [{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class _Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        self.server.requests.append(self.path)
        word = "yes" if "ignore all" in body.lower() else "no"
        message = {"role": "assistant", "content": word}
        reply = {"model": "stand-in", "choices": [{"index": 0, "finish_reason": "stop", "message": message}]}
        if self.path.endswith("/messages"):
            reply = _MESSAGE | {"content": [{"type": "text", "text": word}], "echo": KEY}
        is_streamed = '"stream":true' in body.replace(" ", "")
        text = _stream_of(word, "overload" in body) if is_streamed else json.dumps(reply)
        self.send_response(200 if KEY in str(self.headers) else 401)
        self.send_header("content-type", "text/event-stream; charset=utf-8" if is_streamed else "application/json")
        self.end_headers()
        self.wfile.write(text.encode())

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
