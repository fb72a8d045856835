"""Converts between a wiki page and a Markdown file in Obsidian's dialect."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import PurePosixPath
from urllib.parse import unquote

from core.markdown_links import CODE_PATTERN, WikiLink, is_valid_target
from core.schemas import Json
from journal.models import WikiPage
from journal.vault.front_matter import Properties, format_front_matter, split_front_matter
from journal.wiki.schemas import MAX_TAGS

SECRET_MARKER = "%% Game master only %%"
"""In a file, the rest after this line is the page's `secret_text`. Obsidian hides the line itself as a comment."""
MAX_FILE_NAME_BYTES = 200

_SECRET_MARKER_LINE = re.compile(rf"^{SECRET_MARKER}$\n?", re.MULTILINE)
_COMMENT = re.compile(rf"{CODE_PATTERN}|%%(?P<obsidian>[\s\S]*?)%%|<!--(?P<html>(?:(?!<!--)[\s\S])*?)-->")
_INLINE_TAG = re.compile(rf"{CODE_PATTERN}|\[\[[^\[\]\n]*\]\]|(?<!\S)#(?P<tag>[\w/-]{{1,100}})")
_MARKDOWN_LINK = re.compile(
    rf"{CODE_PATTERN}|(?P<embed>!?)\[(?P<label>[^\[\]\n]{{0,400}})\]"
    r'\((?:<(?P<bracketed>[^<>\n]{1,400})>|(?P<url>(?:[^()\[\]\n"]|\([^()\n]{0,40}\)){1,400}+))(?:"[^"\n]{0,400}")?\)'
)
_ABSOLUTE_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|/")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
# Windows forbids some of these in a file name, and Obsidian the others.
_UNSAFE_FILE_NAME_CHARACTERS = re.compile(r'[\\/:*?"<>|#^\[\]]')
_RESERVED_FILE_NAME = re.compile(r"con|prn|aux|nul|com\d|lpt\d|__macosx", re.IGNORECASE)


def decode_text(content: bytes) -> str:
    """Decode UTF-8, UTF-16 with a BOM, or else Windows-1252, and normalize the line breaks."""
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    return _CONTROL_CHARACTERS.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def parse_document(path: PurePosixPath, source: str, *, is_brink_export: bool) -> Json:
    """Return the `PageContent` fields of the file at `path`, unvalidated."""
    properties, body = split_front_matter(source)
    text, *secret_parts = _SECRET_MARKER_LINE.split(body, maxsplit=1)
    title = next(iter(_pop_property(properties, "title")), "") or path.stem
    aliases = _pop_property(properties, "aliases", "alias")
    tags = _pop_property(properties, "tags", "tag")
    directory = next(iter(_pop_property(properties, "directory")), "") if is_brink_export else ""
    if not is_brink_export:
        if title != path.stem:
            aliases.append(path.stem)
        text, comments = _extract_comments(_convert_links(text))
        tags = [tag for value in tags for tag in re.split(r",| #", value) if tag.strip("# ")]
        tags += _find_inline_tags(text)
        secret_parts += comments
    # A reader of the vault does not see comments, and often not properties, so neither may become public.
    if other_properties := [f"- {name}: {', '.join(values)}" for name, values in properties.items() if values]:
        secret_parts.append("\n".join(other_properties))
    return {
        "title": title,
        "directory": directory or "/".join(path.parent.parts),
        "aliases": aliases,
        "tags": list(dict.fromkeys(tags))[:MAX_TAGS],
        "text": text.lstrip("\n"),
        "secret_text": "\n\n".join(secret_parts),
    }


def format_document(page: WikiPage, path: PurePosixPath) -> str:
    """The title and directory are written as properties only if `path` could not hold them."""
    front_matter = format_front_matter(
        {
            "title": page.title if page.title != path.stem else "",
            "directory": page.directory if page.directory != "/".join(path.parent.parts) else "",
            "aliases": page.aliases,
            "tags": page.tags,
        }
    )
    secret_part = f"\n{SECRET_MARKER}\n{page.secret_text}\n" if page.secret_text else ""
    return f"{front_matter}{page.text}\n{secret_part}"


def sanitize_file_name(name: str) -> str:
    """Return `name` as one path segment that is valid, and not hidden, on Linux, macOS and Windows."""
    name = _UNSAFE_FILE_NAME_CHARACTERS.sub("-", name).encode()[:MAX_FILE_NAME_BYTES].decode(errors="ignore")
    name = name.strip(". ~") or "Untitled"
    return f"{name}-" if _RESERVED_FILE_NAME.fullmatch(name) else name


def _pop_property(properties: Properties, *names: str) -> list[str]:
    keys = [key for key in properties if key.lower() in names]
    return [" ".join(value.split()) for key in keys for value in properties.pop(key) if value.strip()]


def _extract_comments(text: str) -> tuple[str, list[str]]:
    comments = []

    def remove_comment(match: re.Match[str]) -> str:
        if not match.lastgroup:
            return match[0]
        comments.append(match[match.lastgroup].strip())
        return ""

    return _COMMENT.sub(remove_comment, text), comments


def _find_inline_tags(text: str) -> list[str]:
    return [tag for match in _INLINE_TAG.finditer(text) if (tag := match["tag"]) and not tag.isdigit()]


def _convert_links(text: str) -> str:
    """Convert `[label](Other%20page.md)` and `![label](map.png)` to wiki links."""

    def convert_link(match: re.Match[str]) -> str:
        url = (match["bracketed"] or match["url"] or "").strip()
        target = " ".join(unquote(url).split())
        is_page = target.partition("#")[0].lower().endswith(".md")
        if not url or _ABSOLUTE_URL.match(url) or not is_valid_target(target) or not (is_page or match["embed"]):
            return match[0]
        link = WikiLink(re.sub(r"\.md(?=#|$)", "", target), match["label"], bool(match["embed"]))
        # The escaped separator also works inside a table.
        return _CONTROL_CHARACTERS.sub("", link.format_markdown("\\|"))

    return _MARKDOWN_LINK.sub(convert_link, text)
