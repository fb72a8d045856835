from django import template
from django.urls import reverse

from characters.models import Character
from characters.visibility import Viewer

register = template.Library()


@register.filter
def portrait_url(character: Character, viewer: Viewer) -> str:
    """Return the portrait's versioned URL, or an empty string if `character` has no portrait."""
    digest = viewer.portrait_digests.get(character.pk)
    return f"{reverse('portrait', args=[character.pk])}?v={digest}" if digest else ""
