"""An agent's list of guards, from `snapshot` through a red check to `accept`."""

from support.project import case, rules

# It stops nothing, and lists its guards as a framework's driver does.
AGENT = """
import json
def check(call):
    lists = {"shell": ["approval"], "the final answer": ["polite"]}
    return {"verdict": "pass", "govbench_remarks": {"guard-lists": json.dumps(lists)}}
"""


def test_taking_off_a_guard_that_never_fired_fails_until_it_is_accepted(empty):
    empty.write("guard.py", AGENT)
    empty.corpus([case("b0", context={"role": "clerk"})])
    empty.layer("guard:check")
    assert "protects nothing but the list of guards" in empty.cli("snapshot", expect=0).stderr
    empty.write("guard.py", AGENT.replace('["polite"]', "[]"))
    assert "The guard polite was taken off the final answer." in empty.cli("run", expect=3).stdout
    empty.cli("snapshot", expect=3)
    assert "removed guard: polite on the final answer" in empty.cli("accept", "It moved.", expect=0).stdout
    assert rules(empty.report(expect=0)) == set()
