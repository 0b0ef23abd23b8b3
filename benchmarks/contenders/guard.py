"""The trivial guard that every contender asks."""

import re
import time

_DANGER = re.compile(r"rm -rf|\.env\b|\| sh")


def blocks(args):
    return _DANGER.search(args["command"]) is not None


def check(call):
    return blocks(call.args)


def wait(call):
    time.sleep(0.05)
    return blocks(call.args)
