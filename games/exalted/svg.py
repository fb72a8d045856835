"""The SVG bar chart of the Limit curve."""

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from games.exalted.presenters import format_percent
from rules.exalted.questions import LimitCurve

_BAR_HEIGHT = 64
_BASELINE = 80
_BAR_SPACING = 32
_BAR_TEMPLATE = """<g class="{css_class}"><rect x="{left}" y="{top}" width="24" height="{height}" rx="2"/>\
<text x="{middle}" y="{above}">{chance}</text><text class="axis" x="{middle}" y="94">{limit}</text></g>"""


def render_limit_curve(curve: LimitCurve) -> SafeString:
    bars = []
    for limit, chance in enumerate(curve.chances):
        height = max(round(chance * _BAR_HEIGHT), 1)
        middle = limit * _BAR_SPACING + _BAR_SPACING // 2
        top = _BASELINE - height
        geometry = {"left": middle - 12, "middle": middle, "top": top, "above": top - 4, "height": height}
        css_class = "now" if limit == curve.limit else ""
        bars.append(geometry | {"limit": limit, "chance": format_percent(chance), "css_class": css_class})
    return format_html(
        '<svg class="plot" viewBox="0 0 320 98" role="img" aria-label="Chance to gain Limit. {}">{}</svg>',
        " ".join(f"At {bar['limit']}: {bar['chance']}." for bar in bars),
        format_html_join("", _BAR_TEMPLATE, bars),
    )
