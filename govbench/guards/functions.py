"""Settings that name a Python function, which several kinds have."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from govbench.documents.document import FieldError
from govbench.documents.hints import schema
from govbench.guards.kind import DeclaredInputs
from govbench.model.arguments import texts_in

FUNCTION_PATTERN = r"^(?!builtin:)[^:/]+:[^:/]+$"

FunctionName = Annotated[str, schema(pattern=FUNCTION_PATTERN)]


def check_function(spec: str, key: str) -> None:
    """Raises FieldError unless the setting `key` is of the form package.module:function."""
    module, _, attribute = spec.strip().partition(":")
    if module.endswith(".py") or "/" in module:
        dotted = module.removeprefix("./").removesuffix(".py").replace("/", ".")
        raise FieldError(f"name the module, not its file: {dotted}:{attribute or 'check'}.", key)
    if not module or module.startswith(".") or not all(map(str.isidentifier, attribute.split("."))):
        raise FieldError(f"'{spec}' is not of the form package.module:function.", key)


def function_inputs(spec: str, options: Mapping[str, Any] | None, folder: Path) -> DeclaredInputs:
    """Returns what a function reads: its module, and any file that its options name."""
    return DeclaredInputs(
        modules=[spec.strip().partition(":")[0]],
        rule_files=[text for text in texts_in(options) if os.path.isfile(folder / text)],
    )
