"""Keeping an agent's code off the network, and its framework from tracing. identify.py runs this file by its path."""

from __future__ import annotations

import os
import socket
import sys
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
_KEYS = ("ANTHROPIC_API_KEY", "GOOGLE_API_KEY", "GROQ_API_KEY", "MISTRAL_API_KEY", "OPENAI_API_KEY")


def stop_tracing() -> None:
    """Switches off the tracing of every framework that has not been imported yet."""
    os.environ.update(_NO_TRACING)


def stop_network(on_attempt: Callable[[], None]) -> None:
    """Makes every connection and name look-up by Python code fail, for the rest of the process."""
    os.environ.update(dict.fromkeys(_KEYS, "FAKE-KEY"))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto"):
            is_network = arguments[0].family != socket.AF_UNIX
        else:
            is_network = event in ("socket.getaddrinfo", "socket.gethostbyname")
        if is_network:
            on_attempt()
            raise OSError("govbench keeps the agent off the network")

    sys.addaudithook(audit)
