from urllib.parse import urlsplit

import segno
from django import template
from django.utils.safestring import mark_safe

register = template.Library()


@register.inclusion_tag("components/qr_link.html")
def qr_link(url: str) -> dict[str, object]:
    """Render `url` as a QR code and as text. The code is dark on light in both themes, as scanners expect."""
    svg = segno.make_qr(url).svg_inline(omitsize=True, dark="#14121a", light="#fff")
    is_loopback = urlsplit(url).hostname in {"localhost", "127.0.0.1", "::1"}
    return {"url": url, "code": mark_safe(svg), "local": is_loopback}
