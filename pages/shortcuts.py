"""Helpers that views share for rendering pages and reporting errors."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.forms import ThrottledPasswordForm
from characters.visibility import Viewer
from core.exceptions import ConflictError, InvalidInputError
from journal.wiki.links import LinkResolver
from pages.alerts import count_alerts
from pages.fragment_cache import use_client_fragments


def render_form_page(request: HttpRequest, template_name: str, form: Form, **context: Any) -> HttpResponse:
    response = render(request, template_name, {"form": form, **context})
    if isinstance(form, ThrottledPasswordForm) and form.retry_after:
        response.status_code = 429
        response["Retry-After"] = math.ceil(form.retry_after.total_seconds())
    return response


@contextmanager
def flash_errors(request: HttpRequest) -> Iterator[None]:
    """Catch an InvalidInputError or ConflictError and show its `detail` as a flash message."""
    try:
        yield
    except (InvalidInputError, ConflictError) as error:
        messages.error(request, error.detail)


def get_campaign_context(viewer: Viewer) -> dict[str, Any]:
    member = viewer.member
    campaign = viewer.campaign
    return {
        "viewer": viewer,
        "link_resolver": LinkResolver(viewer),
        "member": member,
        "campaign": campaign,
        "game": campaign.game,
        "options": campaign.options,
        "state": campaign.state,
        "is_game_master": viewer.is_game_master,
        "can_play": member.can_play_now,
        # A callable, so that only a template that shows the count computes it.
        "alert_count": lambda: count_alerts(viewer),
    }


def render_campaign_page(
    request: HttpRequest, viewer: Viewer, template: str | list[str], **context: Any
) -> HttpResponse:
    # A live page refetches itself whenever the campaign changes, and then needs only the new fragments of its content.
    client_digests = set(request.headers.get("Brink-Refresh", "").split())
    base_template = "campaigns/base_refresh.html" if client_digests else "base.html"
    with use_client_fragments(client_digests):
        response = render(request, template, get_campaign_context(viewer) | {"base_template": base_template} | context)
    response["Cache-Control"] = "private, no-store"
    return response
