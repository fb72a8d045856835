"""SVG for the body figure and the bars. Both duplicate the adjacent text, so they are `aria-hidden`."""

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

# Front view: the right limbs are mirrored copies of the left ones, and appear on the left.
_ARM = "M71 37c7 0 11 4 13 12l6 26 5 27c1 6-1 11-5 11s-6-4-7-10l-6-24-6-20z"
_LEG = "M51.5 107l17-7c3 13 2 26 0 41 1 12-1 24-3 36l6 7c1 3-1 5-4 5H57c-2 0-3-1-3-4l-1-43z"
_MIRRORED = "matrix(-1 0 0 1 100 0)"
_OUTLINES = {
    "head": ("M50 2c8 0 12 6 12 14s-5 16-12 16-12-8-12-16S42 2 50 2z", ""),
    "torso": ("M43 34h14l12 3v24l-3 18 2 18-18 7.5L32 97l2-18-3-18V37z", ""),
    "left_arm": (_ARM, ""),
    "right_arm": (_ARM, _MIRRORED),
    "left_leg": (_LEG, ""),
    "right_leg": (_LEG, _MIRRORED),
}


def render_figure(states: tuple[tuple[str, str], ...]) -> SafeString:
    """Render the humanoid figure. `states` holds a (part key, CSS class) pair for each part."""
    paths = format_html_join(
        "",
        '<path data-part="{}" class="{}" d="{}" transform="{}"/>',
        ((key, state, *_OUTLINES[key]) for key, state in states),
    )
    return format_html('<svg class="figure" viewBox="0 0 100 191" aria-hidden="true">{}</svg>', paths)


def render_bar(filled: int, total: int, lost: int = 0) -> SafeString:
    """Render a bar of `filled` out of `total`. `lost` is marked at the right end, for Resolve Pool Injury."""
    total = max(total, 1)
    return format_html(
        '<svg class="bar" viewBox="0 0 {0} 1" preserveAspectRatio="none" aria-hidden="true">'
        '<path class="filled" d="M0 .5H{1}"/><path class="lost" d="M{0} .5h-{2}"/></svg>',
        total,
        min(filled, total),
        min(lost, total),
    )
