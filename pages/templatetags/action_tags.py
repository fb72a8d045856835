"""Tags for the htmx attributes and form fields of actions. docs/architecture.md shows how a game uses them."""

import json
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns.models import Campaign
from characters.models import Character
from pages.form_fields import get_action_specific_fields, get_form_fields
from rules.engine.actions import Action

register = template.Library()


def _build_url(resource: str, name: str, subject: Character | Campaign) -> str:
    """Return the URL of the action or question `name`. `resource` is "action" or "question"."""
    scope = "character" if isinstance(subject, Character) else "campaign"
    return reverse(f"{scope}-{resource}", args=[subject.pk, name])


@register.simple_tag
def action_attrs(name: str, subject: Character | Campaign, /, **params: Any) -> SafeString:
    """Attributes that make a button or a form run the action `name` with `params`."""
    attributes = format_html('hx-post="{}"', _build_url("action", name, subject))
    return format_html('{} hx-vals="{}"', attributes, json.dumps(params)) if params else attributes


@register.simple_tag
def repeatable_action_attrs(name: str, subject: Character, /, **params: Any) -> SafeString:
    """Like `action_attrs`, but rapid clicks are queued and each runs the action."""
    return format_html('{} data-repeatable hx-sync="this:queue all"', action_attrs(name, subject, **params))


@register.simple_tag
def action_form_attrs(name: str, subject: Character | Campaign, /, **params: Any) -> SafeString:
    """Attributes that make a button open the form of the action `name`, with `params` as initial values."""
    query = f"?{urlencode(params)}" if params else ""
    url = _build_url("action", name, subject)
    return format_html('hx-get="{}{}" hx-target="#dialog" aria-haspopup="dialog"', url, query)


@register.simple_tag
def question_attrs(name: str, subject: Character | Campaign, /) -> SafeString:
    """Attributes that load the answer to the question `name` into an element whenever the enclosing form changes."""
    return format_html(
        'hx-get="{}" hx-include="closest form" hx-target="this" hx-sync="this:queue last"'
        " data-preserve data-question-result"
        ' hx-trigger="intersect once, input from:closest form delay:80ms, brink:changed from:body"',
        _build_url("question", name, subject),
    )


@register.inclusion_tag("actions/form_field.html", takes_context=True)
def form_field(context: template.Context, name: str, **overrides: Any) -> dict[str, Any]:
    """Render the input field `name` of the context's action. `overrides` may set `label`, `hint` and `value`."""
    field = get_form_fields(context["action"].input)[name]
    value = context["params"].get(name, overrides.pop("value", field.default))
    defaults = {"field": field, "label": field.label, "hint": field.hint, "value": value}
    return defaults | overrides | {"viewer": context["viewer"]}


@register.filter
def form_field_names(action: Action) -> list[str]:
    return [field.name for field in get_action_specific_fields(action.input)]
