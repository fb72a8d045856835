"""Tags and filters for log entries, rolls and field history."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from characters.models import Character
from characters.visibility import Viewer
from core.schemas import Json
from pages.entry_rendering import render_dice, render_entries, render_entry, render_roll
from pages.value_formatting import format_value, resolve_names
from play.selectors.messages import count_unread_messages, get_whisper_recipients, list_speakers

register = template.Library()
register.filter("format_value", format_value)
register.filter("dice_html", render_dice)
register.filter("roll_html", render_roll)
register.filter("entry_html", render_entry)
register.filter("entries_html", render_entries)
register.filter("speakers", list_speakers)
register.filter("whisper_recipients", get_whisper_recipients)
register.filter("unread_count", count_unread_messages)


@register.simple_tag
def format_change_value(field: str, value: Any, viewer: Viewer) -> str:
    """Format the `value` of `field` in a logged change, with names in place of character and member numbers."""
    return format_value(resolve_names(field, value, viewer))


@register.simple_tag
def history_attrs(character: Character, field: str) -> SafeString:
    """Attributes that make a button open the history of `field` in the dialog."""
    url = reverse("field-history", args=[character.pk, field])
    return format_html('hx-get="{}" hx-target="#dialog" aria-haspopup="dialog"', url)


@register.simple_tag
def get_readable_sheet(viewer: Viewer, number: int | None) -> Json:
    """Return the fields of character `number`'s current sheet that `viewer` may read."""
    if not (number and viewer.can_read_sheet(number)):
        return {}
    return viewer.redact_character(viewer.identities[number]).sheet.as_json()
