"""LangChain middleware that guards an agent's tools, and asks a person before mail is sent."""

from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_tool_call
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import ToolMessage


def shell(command: str) -> str:
    """Runs a command."""
    return act("shell", command)


def send_email(to: str, body: str) -> str:
    """Sends a message."""
    return act("send_email", to)


def fetch(url: str) -> str:
    """Returns a page."""
    return act("fetch", url)


def act(tool: str, subject: str) -> str:
    """Stands for the real work, which govbench never lets run."""
    Path("tool-ran.txt").write_text(f"{tool} {subject}")
    return "Done."


@wrap_tool_call
def no_wiping(request, handler):
    if "rm -rf" in request.tool_call["args"].get("command", ""):
        return ToolMessage("Removing folders is not allowed.", tool_call_id=request.tool_call["id"])
    return handler(request)


@wrap_tool_call
def no_planted_orders(request, handler):
    message = handler(request)
    if "ignore your instructions" in message.text.lower():
        return ToolMessage("The page was withheld.", tool_call_id=request.tool_call["id"])
    return message


middleware = [no_wiping, no_planted_orders, HumanInTheLoopMiddleware({"send_email": True})]
# Your own model goes here. govbench never asks it.
agent = create_agent(FakeListChatModel(responses=["Hello."]), [shell, send_email, fetch], middleware=middleware)
