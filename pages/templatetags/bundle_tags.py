"""The template interface of `pages.bundles`."""

from django import template
from django.utils.safestring import SafeString

from pages.bundles import bundle_asset_tags

register = template.Library()


@register.simple_block_tag
def bundle_assets(content: SafeString) -> SafeString:
    return SafeString(bundle_asset_tags(content))
