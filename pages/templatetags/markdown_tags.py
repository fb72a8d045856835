from django import template
from django.utils.safestring import SafeString

from journal.wiki.links import LinkResolver
from pages.fragment_cache import get_or_render_fragment

register = template.Library()


@register.simple_tag(takes_context=True)
def markdown(context: template.Context, text: str, **options: bool) -> SafeString:
    """Render `text` with its `[[links]]` as the viewer may see them. `options` are those of `render_markdown`.

    It is cached by text and destinations, so it must not be inside a `cache_fragment`.
    """
    resolver: LinkResolver = context["link_resolver"]
    key = ("markdown", text, resolver.resolve_texts(text), options)
    return get_or_render_fragment(key, lambda: resolver.render_text(text, **options))
