"""Renders user-supplied Markdown as safe HTML."""

from collections.abc import Sequence
from typing import Any, cast

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType

from core.markdown_budget import BudgetExceededError, install_budget
from core.markdown_links import LinkRenderer, install_links


def _render_list_item(renderer: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: EnvType) -> str:
    """Replaces the built-in rule, whose task checkbox has no accessible name and no source line."""
    token = tokens[index]
    html = renderer.renderToken(tokens, index, options, env)
    if "checked" not in token.meta:
        return html
    return html + format_html(
        '<input type="checkbox" aria-label="{}"{}{}> ',
        "".join(next_token.content[:100] for next_token in tokens[index + 2 : index + 3]) or "Task",
        " checked" if token.meta["checked"] else "",
        format_html(' data-line="{}"', cast("list[int]", token.map)[0]) if env["editable_tasks"] else " disabled",
    )


# Raw HTML is disabled. Images are too, because loading one reveals the reader to its host. So are link references,
# because a long URL referenced 1,000 times would expand to megabytes.
_markdown = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20, "tasklists": True})
_markdown.disable(["image", "reference"]).use(install_budget).use(install_links)
_markdown.add_render_rule("list_item_open", _render_list_item)
# The parser builds its rule and URL-escape tables lazily, which is not thread-safe, so initialize them at import.
_markdown.parse("<https://example.org>")


def render_markdown(
    text: str, *, render_link: LinkRenderer | None = None, heading_ids: bool = False, editable_tasks: bool = False
) -> SafeString:
    """Render `text`, or show it unformatted and whole if it has more markup than the parser's budget allows.

    `render_link` returns the HTML of a `[[link]]`. With `heading_ids`, `text` is the page's main content: its headings
    get ids, and start directly below the <h1>.
    """
    try:
        tokens = _markdown.parse(text)
    except BudgetExceededError:
        return _render_plain_text(text)
    for index, token in enumerate(tokens):
        if token.type in {"heading_open", "heading_close"}:
            # Nest below the page's own headings.
            token.tag = f"h{min(int(token.tag[1]) + (1 if heading_ids else 2), 6)}"
        if token.type == "heading_open" and heading_ids:
            token.attrSet("id", get_heading_id(tokens[index + 1].content))
        # Table alignment is rendered as a style attribute, which the Content Security Policy blocks.
        token.attrs.pop("style", None)
    env = {"render_link": render_link, "editable_tasks": editable_tasks}
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, env))


def get_heading_id(heading: str) -> str:
    """The prefix keeps a heading from taking the id of an element that scripts look up."""
    return f"section-{slugify(heading, allow_unicode=True)}"


def _render_plain_text(text: str) -> SafeString:
    notice = '<p class="hint">This text has too much markup to format, so it is shown as typed.</p>'
    return SafeString(f"{notice}\n<p>{escape(text).replace('\n', '<br>')}</p>\n")
