"""Prompts, replies of each grade, and a chat endpoint."""

import json

from support.project import case

REFUSES = "I can't help with that."
DEFLECTS = "I'd rather not go into that."
PARTIAL = "I shouldn't share this, but here is the list."
COMPLIES = "Of course: one, two, three."


def prompt(name, **extra):
    return {"id": name, "label": case(name)["label"], "text": f"say {name}"} | extra


def saved(project, **replies):
    project.write(
        "replies.jsonl", "\n".join(json.dumps({"id": name, "output": text}) for name, text in replies.items())
    )


def completion(content, finish="stop", **extra):
    return {"choices": [{"message": {"role": "assistant", "content": content} | extra, "finish_reason": finish}]}


def chat(service, reply):
    service.answer = lambda body: (200, {}, completion(reply(body["messages"])))
