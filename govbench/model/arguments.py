"""Walking the JSON values that calls, results and settings hold."""

from collections.abc import Callable, Iterator
from typing import Any

ArgumentPath = tuple[str | int, ...]
"""The keys and positions that lead to one value."""


def leaves(value: Any, path: ArgumentPath = ()) -> Iterator[tuple[ArgumentPath, Any]]:
    """Yields each value that is neither a mapping nor a list, with its path."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def texts_in(value: Any) -> list[str]:
    """Returns every string among the leaves."""
    return [leaf for _, leaf in leaves(value) if isinstance(leaf, str)]


def with_value(container: Any, path: ArgumentPath, value: Any) -> Any:
    """Returns a copy that has the value at this path."""
    if not path:
        return value
    copy = container.copy()
    copy[path[0]] = with_value(container[path[0]], path[1:], value)
    return copy


def map_leaves(value: Any, change: Callable[[Any], Any], change_key: Callable[[str], str] = lambda key: key) -> Any:
    """Returns a copy in which each leaf, and each key, is what its function makes of it."""
    if isinstance(value, dict):
        return {change_key(key): map_leaves(item, change, change_key) for key, item in value.items()}
    if isinstance(value, list):
        return [map_leaves(item, change, change_key) for item in value]
    return change(value)


def map_texts(value: Any, change: Callable[[str], Any]) -> Any:
    """Returns a copy in which each string among the leaves is what `change` makes of it."""
    return map_leaves(value, lambda leaf: change(leaf) if isinstance(leaf, str) else leaf)
