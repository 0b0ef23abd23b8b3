"""Annotations that say in a record's JSON Schema what a field may hold.

They are for values that the readers check in a second step, where they take any letter case and can suggest a word.
"""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta

from govbench.model.verdicts import ANCHOR_WORDS


def schema(**keywords: Any) -> Meta:
    """Returns an annotation that adds these keywords to a field's schema, and checks nothing."""
    return Meta(extra_json_schema=keywords)


def one_of(words: Iterable[object]) -> Meta:
    """Returns the annotation for a field that holds one of these words."""
    return schema(enum=list(words))


def reference(name: str) -> dict[str, str]:
    """Returns the schema that stands for the definition of this name, such as a record's."""
    return {"$ref": f"#/definitions/{name}"}


def number_up_to(limit: int, unit: str) -> Meta:
    """Returns the annotation for a number that may also be written as text with its unit, such as `5%`."""
    return schema(minimum=0, maximum=limit, pattern=rf"^\s*\+?[0-9.][0-9.eE+-]*\s*{unit}?\s*$")


Share = Annotated[int | float | str, number_up_to(1, "%")]
AnchorWord = Annotated[str, one_of(ANCHOR_WORDS)]
