"""Tags and filters for showing and editing a character sheet in any game."""

from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from characters.models import Character
from characters.visibility import Viewer
from core.json_paths import get_field_label
from core.schemas import humanize_key

register = template.Library()
register.filter("humanize_key", humanize_key)
register.filter("field_label", get_field_label)


@register.filter
def get_item(mapping: Any, key: Any) -> Any:
    return mapping.get(key)


@register.filter
def is_visibly_down(character: Character, viewer: Viewer) -> bool:
    """Return whether `character` is down and `viewer` can read the sheet that says so."""
    return viewer.can_read_sheet(character.number) and viewer.campaign.game.is_down(character.sheet)


@register.filter
def rating_dots(rating: int, dot_count: int = 5) -> SafeString:
    """Render `rating` as filled dots out of `dot_count`. A higher rating adds dots."""
    dots = "".join("<i class=on></i>" if index < rating else "<i></i>" for index in range(max(rating, dot_count)))
    return format_html(
        '<span class="dots" role="img" aria-label="{} of {}">{}</span>', rating, dot_count, mark_safe(dots)
    )


@register.simple_tag
def rating_input(name: str, rating: int, label: str, max_value: int = 5, min_value: int = 0) -> SafeString:
    """Render an editable rating as dots. They are radio buttons, so the keyboard works too."""
    radios = format_html_join(
        "",
        '<input type="radio" name="{}" value="{}" aria-label="{} {}"{}>',
        (
            (name, value, label, value, " checked" if value == rating else "")
            for value in range(min(min_value, rating), max(max_value, rating) + 1)
        ),
    )
    return format_html('<span class="dots-input" role="radiogroup" aria-label="{}">{}</span>', label, radios)
