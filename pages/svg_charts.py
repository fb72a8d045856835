"""Charts as SVG. Positions are percentages, so a chart fits any width while its text keeps its size."""

from collections import Counter

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from audit.dice_statistics import FaceDistribution
from campaigns.models import Campaign
from core.schemas import humanize_key
from play.selectors.charts import Chart

# A field whose maximum is above this is treated as unbounded, and its chart is scaled to its values.
_MAX_AXIS_BOUND = 100

_LINE_CHART_TEMPLATE = """<svg class="chart line" role="img" aria-label="{summary}"><g class="scale">\
<line x2="100%"/><line x2="100%" y1="100%" y2="100%"/><text x="-6" y="4">{top}</text>\
<text x="-6" y="100%" dy="4">0</text></g><g class="story-end">{story_ends}</g>\
<svg viewBox="0 0 1000 {top}" preserveAspectRatio="none"><path class="area" d="{path}V{top}H{start}z"/>\
<path class="steps" d="{path}"/></svg><g class="event-marker">{moments}</g></svg>"""


def format_event_label(event_key: str) -> str:
    return humanize_key(event_key.rpartition(".")[2])


def render_line_chart(chart: Chart, campaign: Campaign) -> SafeString:
    points = [*chart.points, (campaign.head, chart.current_value)]
    values = [value for _, value in points]
    y_max = max(1, *values, chart.max_value if chart.max_value <= _MAX_AXIS_BOUND else 0)

    def format_x(number: int, width: int = 100) -> str:
        # Stop short of the right edge, so that the latest value has a visible width.
        return f"{number / campaign.head * 0.96 * width:.1f}"

    start = format_x(points[0][0], 1000)
    steps = "".join(f"H{format_x(number, 1000)}V{y_max - value}" for number, value in points[1:])
    marker_counts = Counter(format_event_label(key) for _, key in chart.major_events)
    return format_html(
        _LINE_CHART_TEMPLATE,
        summary=f"{campaign.game.chart_fields[chart.field]} of {chart.character.name}: {values[0]} at first,"
        f" {min(values)} at its lowest, {max(values)} at its highest, {chart.current_value} now."
        + "".join(f" {name}: {count}." for name, count in marker_counts.items()),
        top=y_max,
        start=start,
        path=f"M{start} {y_max - values[0]}{steps}H1000",
        story_ends=mark_safe(
            "".join(f'<line x1="{x}%" x2="{x}%" y2="100%"/>' for x in map(format_x, chart.story_ends))
        ),
        moments=format_html_join(
            "",
            '<circle cx="{}%" cy="-9" r="4.5"><title>{}, entry {}</title></circle>',
            ((format_x(number), format_event_label(key), number) for number, key in chart.major_events),
        ),
    )


def render_bar_chart(tally: FaceDistribution) -> SafeString:
    y_max = max(tally.counts)
    bar_width = 100 / tally.sides
    bars = "".join(
        f'<rect x="{(index + 0.12) * bar_width:.1f}%" y="{100 - count / y_max * 100:.1f}%"'
        f' width="{bar_width * 0.76:.1f}%" height="{count / y_max * 100:.1f}%" rx="2">'
        f"<title>{count:,} of face {index + 1}</title></rect>"
        f'<text x="{(index + 0.5) * bar_width:.1f}%" y="100%" dy="15">{index + 1}</text>'
        for index, count in enumerate(tally.counts)
    )
    counts = ", ".join(f"{count:,} of face {face}" for face, count in enumerate(tally.counts, 1))
    expected_y = f"{100 - tally.expected / y_max * 100:.1f}%"
    return mark_safe(
        f'<svg class="chart bars" role="img" aria-label="{counts}. Expected of each: {tally.expected:,.1f}.">'
        f'{bars}<line class="expected" x2="100%" y1="{expected_y}" y2="{expected_y}"/></svg>'
    )
