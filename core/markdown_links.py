"""The syntax of `[[Target|label]]` links and `![[name]]` embeds, and a markdown-it plugin that parses it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from django.utils.html import escape
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererProtocol
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

CODE_PATTERN = r"```[\s\S]*?```|`[^`\n]+`"
"""Matches fenced and inline code, in which markup is literal."""

_LINK_PATTERN = r"(?P<embed>!?)\[\[(?P<target>[^\[\]|\n]{1,400})(?:\|(?P<label>[^\[\]\n]{0,400}))?\]\]"
_LINK = re.compile(_LINK_PATTERN)
_CODE_OR_LINK = re.compile(f"{CODE_PATTERN}|{_LINK_PATTERN}")


class WikiLink(NamedTuple):
    target: str
    label: str = ""
    is_embed: bool = False

    @classmethod
    def from_match(cls, match: re.Match[str]) -> WikiLink:
        # In a table, the separator is written `\|`.
        return cls(match["target"].removesuffix("\\").strip(), (match["label"] or "").strip(), bool(match["embed"]))

    def format_markdown(self, separator: str = "|") -> str:
        return f"{'!' if self.is_embed else ''}[[{self.target}{separator + self.label if self.label else ''}]]"


type LinkRenderer = Callable[[WikiLink], str]


def is_valid_target(name: str) -> bool:
    return not re.search(r"[\[\]|]", name)


def iter_links(text: str) -> Iterator[WikiLink]:
    """Yield the links outside code. Much faster than parsing `text` as Markdown."""
    if "[[" in text:
        yield from (WikiLink.from_match(match) for match in _CODE_OR_LINK.finditer(text) if match["target"])


def replace_links(text: str, replace: Callable[[WikiLink], WikiLink]) -> str:
    """Replace each link outside code with another link. An unchanged link stays as it was typed."""

    def replace_match(match: re.Match[str]) -> str:
        if not match["target"] or (new_link := replace(link := WikiLink.from_match(match))) == link:
            return match[0]
        return new_link.format_markdown("\\|" if match["target"].endswith("\\") else "|")

    return _CODE_OR_LINK.sub(replace_match, text)


def substitute_links(text: str, render_link: LinkRenderer) -> str:
    """Replace each link with plain text."""
    return _LINK.sub(lambda match: render_link(WikiLink.from_match(match)), text)


def install_links(parser: MarkdownIt) -> None:
    """Render each link with `env["render_link"]`, or as typed if that is None."""
    parser.inline.ruler.before("link", "wiki_link", _parse_link)
    parser.add_render_rule("wiki_link", _render_link)


def _parse_link(state: StateInline, silent: bool) -> bool:
    # An anchor cannot contain another anchor.
    if state.linkLevel or not (match := _LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("wiki_link", "", 0).meta["link"] = WikiLink.from_match(match)
    state.pos = match.end()
    return True


def _render_link(renderer: RendererProtocol, tokens: Sequence[Token], index: int, options: Any, env: EnvType) -> str:
    link: WikiLink = tokens[index].meta["link"]
    render_link: LinkRenderer | None = env["render_link"]
    return render_link(link) if render_link else escape(link.format_markdown())
