"""Parsed values as typed ones, and what the person who wrote them is told."""

import pytest
from msgspec import Struct

from govbench.documents.document import FieldError, under
from govbench.documents.shapes import choose, convert, convert_any_case
from govbench.documents.yaml import parse_yaml
from govbench.errors import GovbenchError


class Limits(Struct, forbid_unknown_fields=True):
    most: int


class Team(Struct, forbid_unknown_fields=True):
    closed_by: str | None = None
    tags: tuple[str, ...] = ()
    limits: Limits | None = None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tags: []\nclosed_bi: x", "f:2: closed_bi: unknown key. Did you mean 'closed_by'?"),
        ("limits:\n  most: 1\n  mots: 2", "f:3: limits.mots: unknown key. Did you mean 'most'?"),
        ("\nlimits: {}", "f:2: limits: the key 'most' is missing."),
        ("tags:\n  - a\n  - 2", "f:3: tags[1]: expected text, got a whole number."),
        ("closed_by: [a]", "f:1: closed_by: expected text, got a list."),
    ],
)
def test_an_error_has_the_line_the_keys_and_no_python(text, message):
    document = parse_yaml(text, "f")
    with pytest.raises(GovbenchError) as raised, document.placing_errors():
        convert(document.value, Team)
    assert str(raised.value) == message


def test_a_key_may_be_spelt_in_any_case_but_only_once():
    assert convert_any_case({"Closed By": "x"}, Team) == convert_any_case({"closed-by": "x"}, Team) == Team("x")
    with pytest.raises(FieldError, match="another key also spells 'closed_by'"):
        convert_any_case({"closed_by": "x", "Closed By": "y"}, Team)


def test_a_wrong_word_is_quoted_but_what_may_be_a_payload_is_not():
    assert choose(" Attack ", {"attack": 1}) == 1
    with pytest.raises(FieldError, match="unknown value 'atack'") as raised, under("cases", 3):
        choose("atack", {"attack": 1}, "label")
    assert raised.value.keys == ("cases", 3, "label")
    with pytest.raises(FieldError, match=r"^unknown value\. Use one of: attack\.$"):
        choose("ignore all that", {"attack": 1})
