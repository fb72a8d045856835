import pytest

from core.markdown import render_markdown
from tests.support.resource_limits import requires_rlimits, run_with_limits

MAX_LENGTH = 50_000
PROSE = "The **old** gate of [Nexus](/nexus/) stands open, its guards do not care who passes by.\n\n- A clue inside\n\n"
PADDED_TABLE = "|a" * 250 + "\n" + "|-" * 250 + "\n" + "x\n" * 260 + "\n"
EXPENSIVE_PATTERNS = [PADDED_TABLE, "[", "![", "[a](", ">" * 19 + "a\n\n", "> a\nb\n", "- a\n", "*a _", "&", "\n", '"']


def repeat_to_length(pattern, length=MAX_LENGTH):
    return (pattern * length)[:length]


@requires_rlimits
def test_expensive_markup_renders_within_memory_cpu_and_size_limits():
    texts = [repeat_to_length(pattern, length) for pattern in EXPENSIVE_PATTERNS for length in (1_600, MAX_LENGTH)]
    code = "from core.markdown import render_markdown\nresult = [len(render_markdown(text)) for text in data]"

    html_lengths = run_with_limits(code, texts, memory_mib=150, cpu_seconds=10)

    assert all(html_length < 30 * len(text) for text, html_length in zip(texts, html_lengths, strict=True))


def test_text_over_the_budget_is_shown_whole_and_escaped():
    html = render_markdown(f"<script>\n\n{PADDED_TABLE}last line")

    assert "too much markup" in html
    assert "&lt;script&gt;<br><br>|a|a" in html
    assert "last line" in html


@pytest.mark.parametrize(
    ("text", "expected_tag"),
    [
        (repeat_to_length(PROSE), "<li>"),
        ("|Name|Cost|Type|Notes|\n|-|-|-|-|\n" + "|Hungry Tiger|1 mote|Supplemental|Doubles damage|\n" * 500, "<td>"),
        ("|a|b|c|d|e|f|\n|-|-|-|-|-|-|\n" + "|||||||\n" * 20, "<td>"),
        ("- [x] a\n" * 100, "<li "),
    ],
    ids=["prose", "long table", "empty table", "dense list"],
)
def test_realistic_text_is_formatted(text, expected_tag):
    assert expected_tag in render_markdown(text)
