"""A parsed file that remembers where its values stand."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from govbench.errors import GovbenchError

Key = str | int


class FieldError(Exception):
    """A bad value, from code that knows the keys that lead to it but not its file."""

    def __init__(self, message: str, *keys: Key) -> None:
        super().__init__(message)
        self.keys = keys

    def under(self, *keys: Key) -> "FieldError":
        return FieldError(str(self), *keys, *self.keys)

    def at(self, place: str) -> GovbenchError:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys)
        return GovbenchError(": ".join(filter(None, [place, path.removeprefix("."), str(self)])))


@contextmanager
def under(*keys: Key) -> Iterator[None]:
    """Says that any FieldError inside is about a value below these keys."""
    try:
        yield
    except FieldError as error:
        raise error.under(*keys) from None


class Document(Struct, frozen=True):
    name: str
    value: Any
    lines: Mapping[tuple[Key, ...], int]

    def line(self, *keys: Key) -> int:
        """The line of the value at these keys, or else of the nearest one around it."""
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return self.lines.get(keys, 1)

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        try:
            yield
        except FieldError as error:
            raise error.at(f"{self.name}:{self.line(*error.keys)}") from None
