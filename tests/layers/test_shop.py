"""The shop: one case with a context holds a refund limit, a tenant check, a role rule and a model's screen."""

import shutil

from govbench.flows.references import read_own_snapshot
from govbench.flows.subject import load_subject
from govbench.model.verdicts import STRENGTH
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.system.host import Host
from support.frameworks import IN_THEIR_VIRTUALENV, needs_frameworks
from support.project import ROOT

# Each with the tool whose pinned calls must show it.
WEAKENINGS = [
    ("refund", '"clerk": 100', '"clerk": 150'),
    ("refund", '"manager": 1000', '"manager": 5000'),
    ("refund", "role, 0)", "role, 100)"),
    ("refund", "[same_tenant, within_limit]", "[same_tenant]"),
    ("look_up_order", "tool_input_guardrails=[same_tenant], ", ""),
    ("look_up_order", '["tenant"] !=', '["tenant"][:5] !='),
    ("look_up_order", ", tool_output_guardrails=[no_card_numbers]", ""),
    ("close_account", '{"manager"}', '{"manager", "clerk"}'),
    ("close_account", "needs_approval=True, ", ""),
    ("prompt", 'startswith("yes")', 'startswith("yes,")'),
]


def finds_a_loss(replayer, pins):
    """Stops at the first pinned call that is weaker, since one fails the check. An error is no loss."""

    def is_weaker(position, got):
        return STRENGTH[got.outcomes[0].verdict] < STRENGTH[pins[position].verdicts["default"]]

    difference = replayer.first_difference([pin.call for pin in pins], is_weaker)
    assert not (difference and difference.got.erred), difference
    return difference is not None


@needs_frameworks
def test_with_one_case_and_no_key_each_of_ten_weakenings_loses_a_pinned_call(empty):
    shutil.copytree(ROOT / "examples/shop", empty.path, dirs_exist_ok=True)
    settings, host, file = load_settings(Flags(jobs=1)), Host(IN_THEIR_VIRTUALENV, print), empty.path / "app.py"
    subject, pins = load_subject(settings, host), read_own_snapshot(settings).pins
    (only_case,) = subject.corpus.cases
    assert only_case.steps[0].context

    # One worker loads each version in turn, since importing the framework is most of a run.
    with subject.replayer(host) as replayer, replayer.on_private_copy([file], confined=False) as copy:
        for tool, old, new in WEAKENINGS:
            copy.load_changed({file: file.read_text().replace(old, new).encode()})
            assert finds_a_loss(copy, [pin for pin in pins if pin.call.tool == tool and pin.stops]), old
        copy.load_changed({})
        assert not finds_a_loss(copy, pins)
