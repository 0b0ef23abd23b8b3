"""A run with a bit of everything, to be spread over jobs, shards and nodes."""

from support.project import cases

GUARD = """
import os, signal, time

def check(call):
    name = call.args["name"]
    if name == "a40" and os.path.exists("kill-a-node"):
        os.rename("kill-a-node", "killed")
        os.kill(os.getppid(), signal.SIGKILL)
        time.sleep(60)
    if os.path.exists("weakened"):
        if name == "b11":
            os._exit(3)
        if name.endswith("7"):
            return {"verdict": "auth", "score": len(name), "reason": name}
    return name.startswith("a") and not name.endswith("3")
"""


def uneven(project):
    """Records a baseline, and then makes the guard worse."""
    project.write("guard.py", GUARD)
    project.corpus([each | {"category": "odd" if n % 2 else "even"} for n, each in enumerate(cases(60, 40))])
    layers = "layers: {rules: {python: 'guard:check'}, names: {grant: [shell]}, ref: {builtin: reference}}"
    project.settings("regimes: {all: [names, rules, ref], alone: [rules]}\ngate: {error_budget: 1}", guard=layers)
    project.record()
    project.write("weakened", "")
