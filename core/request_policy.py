"""Decorators by which a view declares its body limit and its thread pool. The server reads them before the view runs.

They apply to a view function or to a view class.
"""

from collections.abc import Callable
from dataclasses import dataclass

MIB = 1024 * 1024
MAX_BODY_BYTES = 2 * MIB
MAX_UPLOAD_BYTES = 20 * MIB


@dataclass(frozen=True)
class RequestPolicy:
    max_body_bytes: int = MAX_BODY_BYTES
    uses_bulk_pool: bool = False


def accepts_upload[View](max_bytes: int = MAX_UPLOAD_BYTES) -> Callable[[View], View]:
    """Let a logged-in user POST or PUT up to `max_bytes`, on the bulk thread pool. Other methods are unaffected."""
    policy = RequestPolicy(max_bytes, uses_bulk_pool=True)
    return lambda view: _declare_policy(view, policy, "POST", "PUT")


def runs_in_bulk_pool[View](view: View) -> View:
    """Run GET and HEAD on the bulk thread pool, for a view that reads a whole log or streams a large response."""
    return _declare_policy(view, RequestPolicy(uses_bulk_pool=True), "GET", "HEAD")


def get_declared_policy(view: object, method: str) -> RequestPolicy:
    return _get_policies(getattr(view, "view_class", view)).get(method, RequestPolicy())


def _declare_policy[View](view: View, policy: RequestPolicy, *methods: str) -> View:
    view.request_policies = _get_policies(view) | dict.fromkeys(methods, policy)  # type: ignore[attr-defined]
    return view


def _get_policies(view: object) -> dict[str, RequestPolicy]:
    return getattr(view, "request_policies", {})
