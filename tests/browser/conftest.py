"""Fixtures that drive Chromium against a real server. A script error or a CSP violation fails the test."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import find_program

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
TIMEOUT_MS = 15_000
# Chromium also logs 4xx responses and network errors, which tests cause on purpose.
IGNORED_ERRORS = ("the server responded with a status of 4", "net::ERR_")

expect.set_options(timeout=TIMEOUT_MS)


# Not session-scoped: while Playwright's event loop runs, Django rejects database calls from this thread.
@pytest.fixture(scope="module")
def browser():
    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def browser_errors():
    """Console and script errors. It must be empty at teardown, so a test removes any that it expects."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page_factory(browser, server, browser_errors):
    contexts = []

    def record_console_error(message):
        if message.type == "error" and not any(substring in message.text for substring in IGNORED_ERRORS):
            browser_errors.append(f"{message.text} ({message.location['url']})")

    def record_static_error(response):
        if response.status >= 400 and "/static/" in response.url:
            browser_errors.append(f"Static file {response.url} returned status {response.status}.")

    def open_page(account=None, path=None, *, server=server, **options):
        context = browser.new_context(base_url=server.url, **options)
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", record_console_error)
        context.on("response", record_static_error)
        context.on("weberror", lambda error: browser_errors.append(str(error.error)))
        if account:
            context.add_cookies([{"name": "sessionid", "value": account.session, "url": server.url}])
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def laptop(page_factory):
    """`laptop(account, path)` opens `path` in a new browser context, anonymously if `account` is None."""
    return lambda *args, **options: page_factory(*args, **LAPTOP | options)


@pytest.fixture
def phone(page_factory):
    """Like `laptop`, with a touch screen 390 pixels wide."""
    return lambda *args, **options: page_factory(*args, **PHONE | options)
