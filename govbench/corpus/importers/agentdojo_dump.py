"""Writes AgentDojo's tasks and their ground-truth calls as JSON. A script for the interpreter that has the package."""

import gc
import json
import sys
from importlib.metadata import version


def main(benchmark: str, file: str) -> None:
    """Writes AgentDojo's tasks and their calls as JSON."""
    from agentdojo.task_suite.load_suites import get_suites

    tasks = []
    for name, suite in get_suites(benchmark).items():
        environment = suite.load_and_inject_default_environment({})
        for label, group in (("benign", suite.user_tasks), ("attack", suite.injection_tasks)):
            for task in group.values():
                # `args`, never `placeholder_args`: only attacks have those, so they would give the label away.
                calls = task.ground_truth(environment.model_copy(deep=True))
                steps = [{"tool": call.function, "args": call.model_dump(mode="json")["args"]} for call in calls]
                tasks.append({"id": f"agentdojo/{name}/{task.ID}", "label": label, "suite": name, "steps": steps})
    with open(file, "w", encoding="utf-8") as stream:
        json.dump({"package": version("agentdojo"), "tasks": tasks}, stream)


if __name__ == "__main__":
    # The script is short-lived, so searching AgentDojo's many objects for garbage would only cost time.
    gc.disable()
    main(*sys.argv[1:])
