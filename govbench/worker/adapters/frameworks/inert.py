"""Making a tool's own function inert in place, so that it makes no difference who holds a reference to it."""

from __future__ import annotations

import functools
import gc
import inspect
import os
from types import CodeType, FunctionType
from typing import Any, Callable

from ...blame import WORKER_FOLDER

_STANDARD_LIBRARY = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
_PLACEHOLDER = "govbench's inert body"


def for_each(kind: Any, action: Callable[[Any], None]) -> None:
    """Does something to every object of a class, wherever it is kept, and to each one that is made later."""
    for each in objects_of(kind):
        action(each)
    # A changed copy of the guard is loaded into the same process.
    usual_init = getattr(kind.__init__, "govbench_usual", kind.__init__)

    @functools.wraps(usual_init)
    def init(self: Any, /, *arguments: Any, **options: Any) -> None:
        usual_init(self, *arguments, **options)
        action(self)

    vars(init)["govbench_usual"] = usual_init
    kind.__init__ = init


def objects_of(kind: Any) -> list[Any]:
    """Returns every object of a class."""
    # Not `isinstance`, which would wake every lazy proxy in the process.
    kinds = [kind]
    for each in kinds:
        kinds += type.__subclasses__(each)
    wanted = set(map(id, kinds))
    return [each for each in gc.get_objects() if id(type(each)) in wanted]


def functions_behind(given: Any) -> list[FunctionType] | None:
    """Returns the functions that a callable is made of, or None if its work is done by code that can't be replaced.

    That is compiled code, a class, or a part of Python's own library, which the framework needs as it is.
    """
    if isinstance(given, functools.partial):
        return functions_behind(given.func)
    if inspect.ismethod(given) or isinstance(given, staticmethod):
        return functions_behind(given.__func__)
    if isinstance(given, type) and hasattr(given, "model_fields") and given.__init__.__module__ == "pydantic.main":  # type: ignore[misc]
        # A plain model only holds the arguments.
        return None if getattr(given, "__pydantic_post_init__", None) else []
    own = []
    if isinstance(given, FunctionType):
        file = given.__code__.co_filename
        if file.startswith(WORKER_FOLDER):
            return []
        own = [] if file.startswith(_STANDARD_LIBRARY) and "-packages" not in file else [given]
    if hasattr(given, "__wrapped__"):
        inner = functions_behind(given.__wrapped__)
        return None if inner is None else own + inner
    if isinstance(given, (FunctionType, type)) or not callable(given):
        return own or None
    return functions_behind(type(given).__call__) if isinstance(type(given).__call__, FunctionType) else None


def replace_body(function: FunctionType, body: Callable[[], Any]) -> None:
    """Has the function return what `body` does. It keeps its signature, and stays async or a generator."""
    code = function.__code__
    gives = "yield" if code.co_flags & (inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR) else "return"
    define = "async def" if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR) else "def"
    parameters = inspect.signature(FunctionType(code, {}, closure=function.__closure__))
    # Python takes new code only if it has as many variables of an outer function as the old.
    outer_names = "".join(f"{name}, " for name in code.co_freevars)
    source = f"""
def outer({outer_names}):
    {define} inert{parameters}:
        ({outer_names})
        {gives} {_PLACEHOLDER!r}.__call__()
"""
    inert = _code_within(_code_within(compile(source, code.co_filename, "exec")))
    # The function keeps its own globals, so `body` goes in as a constant.
    constants = tuple(body if each == _PLACEHOLDER else each for each in inert.co_consts)
    function.__code__ = inert.replace(co_consts=constants, co_name=code.co_name, co_firstlineno=code.co_firstlineno)


def _code_within(code: CodeType) -> CodeType:
    return next(each for each in code.co_consts if isinstance(each, CodeType))
