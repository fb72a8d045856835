"""The template interface of the fragment cache."""

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token

from pages.fragment_cache import get_or_render_fragment

register = template.Library()


class CacheFragmentNode(template.Node):
    def __init__(self, nodelist: NodeList, source_location: str, vary_on: list[FilterExpression]) -> None:
        self.nodelist = nodelist
        self.source_location = source_location
        self.vary_on = vary_on

    def render(self, context: template.Context) -> str:
        key = self.source_location, [expression.resolve(context) for expression in self.vary_on]
        return get_or_render_fragment(key, lambda: self.nodelist.render(context))


@register.tag
def cache_fragment(parser: Parser, token: Token) -> template.Node:
    """`{% cache_fragment a b %}…{% endcache_fragment %}` renders its content once for each value of `a` and `b`.

    The arguments must cover everything that the content depends on.
    """
    nodelist = parser.parse((f"end{token.split_contents()[0]}",))
    parser.delete_first_token()
    source_location = f"{parser.origin}:{token.lineno}:{token.contents}"
    vary_on = [parser.compile_filter(bit) for bit in token.split_contents()[1:]]
    return CacheFragmentNode(nodelist, source_location, vary_on)
