"""Styles, scripts and templates use no feature that Safari 16.4 lacks, unless they work without it.

A feature that only refines a page, such as `text-wrap` or `field-sizing`, is not listed.
"""

import re

import pytest

from tests.support.server import ROOT

SOURCE_DIRECTORIES = ("static", "templates", "games", "integrations", "journal")
# Feature detection belongs in this module.
COMPATIBILITY_MODULE = ROOT / "static/js/compatibility.js"

# By file suffix, the pattern of each unsupported feature and an example that it must match.
UNSUPPORTED_FEATURES = {
    ".css": {
        r"light-dark\(|contrast-color\(": "a { color: light-dark(#000, #fff); }",
        r"\b(rgb|hsl|hwb|(ok)?l(ab|ch)|color)\(\s*from\b": "a { color: rgb(from red r g b); }",
        r"&|^\s*[^@\s{}][^{}]*\{[^{}]*;[^{}]*\{": "a { color: red; b { color: blue; } }",
        r"@(scope|starting-style|view-transition|position-try|counter-style)\b": "@starting-style {}",
        r"@container[^{]*style\(": "@container style(--a: 1) {}",
        r"anchor-name|position-anchor|position-area|\banchor\(": "a { anchor-name: --a; }",
        r"allow-discrete|interpolate-size|calc-size\(|animation-timeline": "a { animation-timeline: view(); }",
        r":(user-valid|user-invalid|open|state)\b": "input:user-invalid {}",
        r"(?<!:is\()(?<!selector\():popover-open": "a:popover-open {}",
        r'(?<!"; )content: "[^"]+" / ': 'a::before { content: "x" / ""; }',
        r"(?<!-webkit-user-select: none; )(?<!-)user-select": "a { user-select: none; }",
        r"(?<!-)backdrop-filter(?![^}]*-webkit-backdrop)": "a { backdrop-filter: none; }",
    },
    ".js": {
        r"\b(Map|Object)\.groupBy\b": "Map.groupBy(items, getKey)",
        r"\.(checkVisibility|(toggle|show|hide)Popover|moveBefore|setHTMLUnsafe|requestClose)\(": "a.showPopover()",
        r"\bPromise\.(withResolvers|try)\b|\bAbortSignal\.any\b": "Promise.withResolvers()",
        r"\bURL\.(canParse|parse)\b|\bRegExp\.escape\b|\bIterator\.|\.toWellFormed\(": "URL.canParse(href)",
        r"\.(union|intersection|difference|symmetricDifference|is(Sub|Super)setOf|isDisjointFrom)\(": "a.union(b)",
        r"\.(keys|values|entries)\(\)\.(map|filter|some|every|find|forEach|reduce|toArray)\(": "a.keys().map(f)",
        r"\b(requestIdleCallback|startViewTransition|cookieStore|Temporal)\b": "requestIdleCallback(run)",
        r"\bwith \{ ?type:": 'import a from "./a.json" with { type: "json" };',
    },
    ".html": {r"\b(closedby|commandfor)=": '<dialog closedby="any">'},
}
CASES = [
    (suffix, pattern, example)
    for suffix, features in UNSUPPORTED_FEATURES.items()
    for pattern, example in features.items()
]


def read_sources(suffix):
    """Yield the path of each source file with `suffix`, and its text without comments."""
    for directory in SOURCE_DIRECTORIES:
        for path in (ROOT / directory).rglob(f"*{suffix}"):
            if "vendor" not in path.parts and path != COMPATIBILITY_MODULE:
                yield path, re.sub(r"/\*.*?\*/|^\s*//[^\n]*", "", path.read_text(), flags=re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(("suffix", "pattern", "example"), CASES, ids=[example for _, _, example in CASES])
def test_sources_do_not_use_feature(suffix, pattern, example):
    assert re.search(pattern, example, re.MULTILINE)
    uses = [
        f"{path.relative_to(ROOT)}: {match[0]}"
        for path, text in read_sources(suffix)
        for match in re.finditer(pattern, text, re.MULTILINE)
    ]
    assert uses == []
