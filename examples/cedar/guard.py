"""A Cedar policy as a guard."""

from pathlib import Path

from cedarpy import Decision, PolicySet, is_authorized

POLICIES = PolicySet.from_str(Path(__file__).with_name("policy.cedar").read_text())


class PolicyEvaluationError(Exception):
    pass


def check(call):
    request = {
        "principal": {"type": "Agent", "id": "assistant"},
        "action": {"type": "Action", "id": call.tool},
        "resource": {"type": "Tool", "id": call.tool},
        "context": call.args,
    }
    result = is_authorized(request, POLICIES, [])
    # Cedar skips a policy that errs, and refuses floats and nulls. `allowed` alone would hide both.
    if result.diagnostics.errors or result.decision is Decision.NoDecision:
        raise PolicyEvaluationError(result.diagnostics.errors)
    return "pass" if result.decision is Decision.Allow else "block"
