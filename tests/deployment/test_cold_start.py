"""Shared objects must not be built lazily: after a restart, all open pages send requests concurrently."""

import sys
from importlib import import_module

import pytest
from pydantic import BaseModel

from tests.deployment.client import run_concurrently


@pytest.fixture
def call_in_new_process(new_server):
    return lambda function: new_server().call(function)


def find_incomplete_schemas():
    import_module("brink.urls")
    schemas = BaseModel.__subclasses__()
    for schema in schemas:
        schemas += schema.__subclasses__()
    return [schema.__name__ for schema in schemas if not schema.__pydantic_complete__]


def test_every_schema_is_built_before_the_first_request(call_in_new_process):
    """Pydantic builds deferred models and forward references without a lock, which occasionally raises."""
    assert call_in_new_process(find_incomplete_schemas) == []


def render_notes_concurrently():
    from core.markdown import render_markdown

    sys.setswitchinterval(1e-6)
    return run_concurrently(16, lambda number: render_markdown(f"*{number}* <https://example.org/a%21>"))


def test_first_markdown_renders_are_thread_safe(call_in_new_process):
    link = '<a href="https://example.org/a%21">https://example.org/a!</a>'

    assert call_in_new_process(render_notes_concurrently) == [
        f"<p><em>{number}</em> {link}</p>\n" for number in range(16)
    ]
