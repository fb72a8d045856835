from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from core.exceptions import ApplicationError


class LoginRedirectMiddleware(LoginRequiredMiddleware):
    """Require a login. After a form submission, `next` is the form's page, since its action URL may reject GET."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[Any, Any],
    ) -> HttpResponseBase | None:
        response = super().process_view(request, view_func, view_args, view_kwargs)
        if response is None or request.method in {"GET", "HEAD"}:
            return response
        messages.error(request, "You were logged out, so nothing was changed. Log in and try again.")
        return redirect_to_login(_get_referrer_path(request))


def _get_referrer_path(request: HttpRequest) -> str:
    """Return the path and query of the Referer header, or "/". The login view validates it as `next`."""
    try:
        referrer = urlsplit(request.headers.get("Referer", ""))
    except ValueError:
        return "/"
    return referrer._replace(scheme="", netloc="").geturl() or "/"


class ApplicationErrorMiddleware(MiddlewareMixin):
    """Render an ApplicationError as a page, or for htmx as a fragment that is shown beside the control."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, ApplicationError):
            return None
        template = "components/error.html" if "HX-Request" in request.headers else "error.html"
        return render(request, template, {"error": exception}, status=exception.status)
