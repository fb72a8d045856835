from collections.abc import Callable
from functools import wraps

from django.http import HttpResponse
from django.views.decorators.cache import never_cache


def protect_secret_url[**P](view: Callable[P, HttpResponse]) -> Callable[P, HttpResponse]:
    """Keep the view's URL, which contains a secret, out of caches and out of the Referer that a proxy would log."""

    @wraps(view)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        response = view(*args, **kwargs)
        response["Referrer-Policy"] = "strict-origin"
        return response

    return never_cache(wrapper)
