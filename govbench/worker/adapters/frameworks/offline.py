"""Keeping an agent's code off the network, and its framework from tracing. identify.py runs this file by its path."""

from __future__ import annotations

import os
import socket
import sys
import threading
from typing import Any, Callable

_NO_TRACING = {
    "LANGCHAIN_TRACING_V2": "false",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
}
# A model's client is often made on import, and refuses to be without a key.
MODEL_KEYS = tuple(f"{name}_API_KEY" for name in ("ANTHROPIC", "GEMINI", "GOOGLE", "GROQ", "MISTRAL", "OPENAI"))
DUMMY_KEY = "FAKE-KEY"
PROXY_PORT = "GOVBENCH_MODEL_PORT"
"""The variable with the port of the proxy for recorded replies, and the name of that proxy's threads."""


def stop_tracing() -> None:
    """Switches off the tracing of every framework that has not been imported yet."""
    os.environ.update(_NO_TRACING)


def stop_network(on_attempt: Callable[[], None]) -> None:
    """Makes every connection and name look-up by Python code fail, for the rest of the process."""
    os.environ.update(dict.fromkeys(MODEL_KEYS, DUMMY_KEY))
    proxy = ("127.0.0.1", int(os.environ.get(PROXY_PORT, -1)))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto"):
            is_network = arguments[0].family != socket.AF_UNIX and arguments[1] != proxy
        else:
            is_network = event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[:2] != proxy
        if is_network and threading.current_thread().name != PROXY_PORT:
            on_attempt()
            raise OSError("govbench keeps the agent off the network")

    sys.addaudithook(audit)
