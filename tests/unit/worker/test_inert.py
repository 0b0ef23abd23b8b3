"""Replacing a tool's code in place, whatever sort of callable it is."""

import asyncio
import functools
import inspect
import json

import pytest

from govbench.worker.adapters.frameworks.driver import Driver
from govbench.worker.adapters.frameworks.inert import for_each
from govbench.worker.adapters.frameworks.routes import Itinerary, ScriptedCall
from govbench.worker.adapters.frameworks.trial import AgentTrial

SORTS = """
import functools

def plain(a, /, b=2, *more, c: int = 3, **rest):
    "Its words."
    ran.append(a)
async def coroutine(a): ran.append(a)
def generator(a): yield ran.append(a)
async def async_generator(a): yield ran.append(a)
closure = (lambda z, y: lambda a: z.append(y))(ran, 1)
class Base:
    def method(self, a): ran.append(a)
class Service(Base):
    def __call__(self, a): ran.append(a)
    def method(self, a): super().method(a)
def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments): ran.append(function(*arguments))
    return wrapper
instance, method = Service(), Service().method
partial, cached, decorated = functools.partial(plain, b=1), functools.cache(plain), logged(plain)
"""


@pytest.fixture
def driver():
    driver = Driver(["left_out"])
    driver.trial = AgentTrial(None, Itinerary([], [ScriptedCall("1", "note", {}, "inert")]), {})
    driver.trial.next_call(None, [], ["note"])
    return driver


def outcome(value):
    if inspect.isasyncgen(value):
        value = value.__anext__()
    if inspect.isawaitable(value):
        return asyncio.run(asyncio.wait_for(value, None))
    return next(value) if inspect.isgenerator(value) else value


@pytest.mark.parametrize(
    "sort",
    ["plain", "coroutine", "generator", "async_generator", "closure", "instance", "method", "partial", "cached"],
)
def test_a_callable_keeps_its_signature_and_loses_its_body(driver, sort):
    exec(SORTS, module := {"ran": []})
    held = module[sort]
    before = inspect.signature(held), held.__doc__, inspect.iscoroutinefunction(held)
    driver.make_inert("note", held)
    assert outcome(held(1)) == "inert"
    assert module["ran"] == []
    assert (inspect.signature(held), held.__doc__, inspect.iscoroutinefunction(held)) == before


def test_the_function_under_a_decorator_is_inert_too(driver):
    exec(SORTS, module := {"ran": []})
    driver.make_inert("note", module["decorated"])
    assert (module["decorated"](1), module["plain"](1), module["ran"]) == ("inert", "inert", [])


@pytest.mark.parametrize("given", [len, json.dumps, functools.partial(json.dumps), dict, [].append, AgentTrial])
def test_compiled_code_a_class_and_pythons_own_library_are_refused_by_name(driver, given):
    with pytest.raises(TypeError, match="the tool 'note' can't be made inert"):
        driver.make_inert("note", given)
    driver.make_inert("left_out", given)
    assert (driver.unmeasured, json.dumps(1)) == (["left_out"], "1")


def test_objects_are_found_whether_they_are_made_before_or_after():
    class Tool:
        def __init__(self):
            self.name = "x"

    class Special(Tool):
        pass

    early, seen = Special(), []
    for_each(Tool, lambda tool: None)
    for_each(Tool, seen.append)
    late = Tool()
    assert seen == [early, late]
