"""Accessibility, overflow and escaping checks for an open page or dialog."""

from tests.browser.conftest import LAPTOP
from tests.support.server import ROOT, skip_or_fail

AXE_PATH = ROOT / "node_modules/axe-core/axe.min.js"
SMALL_PHONE = {"width": 360, "height": 740}
WCAG_22_AA = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
# A theme changes only colours, so each viewport runs all rules in one theme and only these in the other.
COLOUR_RULES = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}
VIEWPORT_RULES = [
    (LAPTOP["viewport"], {"light": WCAG_22_AA, "dark": COLOUR_RULES}),
    (SMALL_PHONE, {"dark": WCAG_22_AA, "light": COLOUR_RULES}),
]

FIND_VIOLATIONS_JS = """async ([scope, runOnly]) => {
  const { violations } = await axe.run(scope, { runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary.slice(0, 300)}`));
}"""

# Finds content wider than the viewport, dialog or card. Horizontal scrolling and ellipses are intentional.
FIND_OVERFLOWS_JS = """(scope) =>
  [...document.querySelectorAll(`${scope}, ${scope} :is(.card, .entry, .button, .scroll-area)`)]
  .filter((box) => box.scrollWidth > box.clientWidth + 1 && !box.matches(".skip-link"))
  .slice(0, 3)
  .map((box) => {
    const edge = box.getBoundingClientRect().left + box.clientWidth + 1;
    const overflows = (node) => node.getBoundingClientRect().left + Math.max(node.scrollWidth, node.offsetWidth) > edge;
    const element = [...box.querySelectorAll("*")].findLast(overflows) ?? box;
    return `${box.localName}.${box.className} overflows at ${element.outerHTML.slice(0, 160)}`;
  })"""

FIND_INJECTED_JS = """() => [document, ...[...document.querySelectorAll("template")].map(({ content }) => content)]
  .flatMap((root) => [...root.querySelectorAll("x-y, [hx-get=x]")])
  .map((element) => `Unescaped markup created an element in ${element.parentElement?.outerHTML.slice(0, 160)}`)"""


def wait_until_idle(page):
    """Wait for pending event handlers to run, then for the htmx requests that they start."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    page.locator(".htmx-request").first.wait_for(state="detached")


def expand_details(page, scope):
    """Open each <details> in `scope`. Log entries share a template, so only the first entry's is opened."""
    wait_until_idle(page)
    page.locator(f"{scope} details:not(.entry ~ .entry *)").evaluate_all(
        "nodes => nodes.forEach(node => node.open = true)"
    )
    wait_until_idle(page)


def find_page_errors(page, scope="html"):
    """Return messages for unescaped markup and, at each viewport size, overflows and WCAG 2.2 AA violations."""
    if not AXE_PATH.exists():
        skip_or_fail("This test needs axe-core. Run `npm ci` to install it.")
    # Disable animations, so that contrast is not measured during a transition.
    page.emulate_media(reduced_motion="reduce")
    expand_details(page, scope)
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {AXE_PATH.read_text()} }}")
    errors = page.evaluate(FIND_INJECTED_JS)
    for size, themes in VIEWPORT_RULES:
        page.set_viewport_size(size)
        errors += [f"{size['width']} px: {error}" for error in page.evaluate(FIND_OVERFLOWS_JS, scope)]
        for theme, rules in themes.items():
            page.emulate_media(color_scheme=theme)
            wait_until_idle(page)
            errors += [
                f"{size['width']} px, {theme}: {error}" for error in page.evaluate(FIND_VIOLATIONS_JS, [scope, rules])
            ]
    return errors
