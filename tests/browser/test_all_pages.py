"""Every page and dialog meets WCAG 2.2 AA, fits a small phone, and escapes user input."""

import re
from functools import cache
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.template.loader import render_to_string
from django.urls import get_resolver, resolve
from playwright.sync_api import expect

from play.actions import get_actions
from rules.registry import GAMES
from tests.browser.assertions import SMALL_PHONE, expand_details, find_page_errors
from tests.browser.large_campaign import MARKUP, SHORT_TEXT, TEXT, LargeCampaign
from tests.support.factories import PASSWORD
from tests.webhooks.mock_server import run_mock_webhook_server

# These tests do not depend on the database backend.
pytestmark = pytest.mark.only_on("sqlite")

CAMPAIGN_URL = "/campaigns/{campaign}/"
CHARACTER_URL = "/characters/{hero}/"
MEMBER_ROLES = ["game_master", "player"]
# Each URL is opened in both games, with each of its roles.
CAMPAIGN_PAGES = {
    CAMPAIGN_URL: MEMBER_ROLES,
    CAMPAIGN_URL + "characters/": MEMBER_ROLES,
    CAMPAIGN_URL + "characters/new/": ["player"],
    CAMPAIGN_URL + "characters/new/?npc": ["game_master"],
    CAMPAIGN_URL + "characters/import/": ["game_master"],
    CAMPAIGN_URL + "rules/": ["player"],
    CAMPAIGN_URL + "log/": MEMBER_ROLES,
    CAMPAIGN_URL + "log/{entry}/": MEMBER_ROLES,
    CAMPAIGN_URL + "log/charts/": ["game_master"],
    CAMPAIGN_URL + "log/fairness/": ["game_master"],
    CAMPAIGN_URL + "log/proof/": ["player"],
    CAMPAIGN_URL + "journal/": MEMBER_ROLES,
    CAMPAIGN_URL + "journal/story/1/shared/": ["game_master"],
    CAMPAIGN_URL + "sessions/": ["game_master"],
    CAMPAIGN_URL + "sessions/1/": ["player"],
    CAMPAIGN_URL + "sessions/1/edit/": ["game_master"],
    CAMPAIGN_URL + "recaps/story/1/": ["game_master"],
    CAMPAIGN_URL + "planned-scenes/": ["game_master"],
    CAMPAIGN_URL + "planned-scenes/new/": ["game_master"],
    CAMPAIGN_URL + "planned-scenes/{scene}/": ["game_master"],
    CAMPAIGN_URL + "planned-scenes/{scene}/edit/": ["game_master"],
    CAMPAIGN_URL + "wiki/": MEMBER_ROLES,
    CAMPAIGN_URL + "wiki/new/": ["game_master"],
    CAMPAIGN_URL + "wiki/import/": ["game_master"],
    CAMPAIGN_URL + "wiki/pictures/": ["game_master"],
    CAMPAIGN_URL + "wiki/{page}/": MEMBER_ROLES,
    CAMPAIGN_URL + "wiki/{page}/edit/": ["player"],
    CAMPAIGN_URL + "wiki/{page}/share/": ["game_master"],
    CAMPAIGN_URL + "wiki/{page}/versions/": ["game_master"],
    CAMPAIGN_URL + "wiki/{page}/versions/1/": ["game_master"],
    CAMPAIGN_URL + "search/?q=w": ["game_master"],
    CAMPAIGN_URL + "members/": MEMBER_ROLES,
    CAMPAIGN_URL + "invites/{invite}/": ["game_master"],
    CAMPAIGN_URL + "settings/": ["game_master"],
    CAMPAIGN_URL + "webhooks/": ["game_master"],
    CAMPAIGN_URL + "export/": ["game_master"],
    CHARACTER_URL: MEMBER_ROLES,
    CHARACTER_URL + "edit/": ["player"],
    "/characters/{npc}/": MEMBER_ROLES,
    "/characters/{npc}/edit/": ["game_master"],
    "/characters/{npc}/?as=2": ["game_master"],
    "/join/{code}/": ["outsider", "anonymous"],
}
OTHER_PAGES = {
    "/": ["game_master", "outsider"],
    "/new-campaign/": ["game_master"],
    "/campaigns/import/": ["game_master"],
    "/join/{code}/?returning": ["anonymous"],
    "/accounts/": ["player"],
    "/accounts/login/": ["anonymous"],
    "/accounts/everyone/": ["game_master"],
    "/accounts/tokens/": ["player"],
    "/accounts/discord/": ["player"],
    "/accounts/link/{reset}/": ["anonymous"],
    "/accounts/link/{login}/": ["anonymous"],
    "/api/v1/docs/": ["player"],
}
ERROR_PAGES = {"/nowhere/": ["anonymous"], CAMPAIGN_URL + "settings/": ["player"], "/accounts/everyone/": ["player"]}
# Routes that cannot be navigated to as pages. Add a new route to a table above or to one of these sets.
INTERACTIVE_ROUTES = {"character-action", "campaign-action", "field-history", "note", "log-chain-check", "reset-member"}
FRAGMENT_ROUTES = {"character-question", "campaign-question", "entry-details", "notes", "log-updates", "deliveries"}
NON_HTML_ROUTES = {"healthz", "alerts", "live", "portrait", "export-character", "download-campaign", "log-export"}
FRAGMENT_ROUTES |= {"character-mentions", "wiki-notice", "wiki-dismiss"}
NON_HTML_ROUTES |= {"wiki-complete", "wiki-export", "wiki-picture", "wiki-task"}
INTERACTIVE_ROUTES |= {"message-box", "message-edit", "message-erase"}
NON_HTML_ROUTES |= {"read-marker"}
FRAGMENT_ROUTES |= {"entry-star", "previously-dismiss", "planned-scene-move"}
REDIRECT_ROUTES = {
    *("journal-part", "wiki-show", "wiki-delete", "planned-scene-delete"),
    *("own-character", "logout", "account-update", "revoke-token", "archive-campaign", "delete-campaign", "leave"),
    *("change-role", "remove-member", "readmit-member", "create-invite", "revoke-invite"),
    *("change-webhook", "delete-webhook", "test-webhook", "resend"),
    *("change-discord-link", "unlink-discord", "unbind-channel"),
}


def build_page_cases(pages, *systems):
    return [(system, role, url) for system in systems for url, roles in pages.items() for role in roles]


def create_one_time_links(username):
    from accounts.models import User
    from accounts.one_time_links import create_login_link, create_reset_link

    User.objects.filter(username=username).update(is_first_account=True)
    user = User.objects.get(username=username)
    return {"reset": create_reset_link(user).split("/")[-2], "login": create_login_link(user).split("/")[-2]}


def create_setup_url():
    from accounts.one_time_links import create_setup_link

    return create_setup_link()


@pytest.fixture(scope="module")
def shared_server(new_shared_server):
    return new_shared_server(BRINK_WEBHOOK_HOSTS="127.0.0.1").start()


@pytest.fixture(scope="module")
def campaign_factory(shared_server):
    @cache
    def get_campaign(system):
        campaign = LargeCampaign(shared_server, system, webhook_server)
        shared_server.call(create_one_time_links, campaign.game_master.user.name)
        return campaign

    with run_mock_webhook_server() as webhook_server:
        yield get_campaign


@pytest.fixture
def page_loader(laptop, shared_server, campaign_factory):
    def open_page(system, role, url, status=200):
        campaign = campaign_factory(system)
        page = laptop(None if role == "anonymous" else getattr(campaign, role).user, server=shared_server)
        # Create the links per visit, since a new reset link invalidates the previous one.
        links = (
            shared_server.call(create_one_time_links, campaign.game_master.user.name)
            if "/accounts/link/" in url
            else {}
        )
        url = url.format(**campaign.ids, **links)
        assert (page.goto(url).status, page.url) == (status, shared_server.url + url)
        return page

    return open_page


def assert_page_valid(page, scope="html"):
    errors = find_page_errors(page, scope)
    assert not errors, "\n".join(errors)


def test_every_route_is_listed():
    def iter_route_names(resolver):
        for route in resolver.url_patterns:
            if not hasattr(route, "url_patterns"):
                yield route.name or route.callback.__name__
            elif not str(route.pattern).startswith("api/"):
                yield from iter_route_names(route)

    paths = [urlsplit(re.sub(r"{\w+}", "1", url)).path for url in CAMPAIGN_PAGES | OTHER_PAGES]
    visited = {resolve(path).url_name for path in paths if not path.startswith("/api/")}
    other_routes = INTERACTIVE_ROUTES | FRAGMENT_ROUTES | NON_HTML_ROUTES | REDIRECT_ROUTES | {"handle_unknown_path"}
    assert set(iter_route_names(get_resolver())) == visited | other_routes


@pytest.mark.parametrize(("system", "role", "url"), build_page_cases(CAMPAIGN_PAGES, *GAMES))
def test_campaign_page_is_valid(page_loader, system, role, url):
    page = page_loader(system, role, url)
    expect(page.locator("body")).to_contain_text(MARKUP)
    assert_page_valid(page)


@pytest.mark.parametrize(("system", "role", "url"), build_page_cases(OTHER_PAGES, "exalted"))
def test_non_campaign_page_is_valid(page_loader, system, role, url):
    page = page_loader(system, role, url)
    expect(page.locator("main :is(h1, h2)").first).to_be_visible()
    assert_page_valid(page)


@pytest.mark.parametrize(("system", "role", "url"), build_page_cases(ERROR_PAGES, "exalted"))
def test_403_and_404_pages_are_valid(page_loader, system, role, url):
    assert_page_valid(page_loader(system, role, url, 404 if role == "anonymous" else 403))


@pytest.mark.parametrize("template", ["400.html", "403_csrf.html", "500.html"])
def test_error_template_is_valid(laptop, shared_server, template):
    page = laptop(server=shared_server)
    # Rendered with the server's secret key, which signs the URLs of bundles.
    html = shared_server.call(render_to_string, template)
    page.route("**/broken/", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto("/broken/")
    assert_page_valid(page)


def test_setup_page_is_valid(laptop, server):
    page = laptop(None, server.call(create_setup_url))
    expect(page.get_by_label("Name", exact=True)).to_be_visible()
    assert_page_valid(page)


@pytest.mark.parametrize("role", MEMBER_ROLES)
@pytest.mark.parametrize("system", GAMES)
def test_action_forms_are_valid(page_loader, campaign_factory, system, role):
    base_urls = {
        "character": CHARACTER_URL.format(**campaign_factory(system).ids),
        "campaign": CAMPAIGN_URL.format(**campaign_factory(system).ids),
    }
    # Open the dialogs on a short page, since axe scans the whole document each time.
    page = page_loader(system, role, CAMPAIGN_URL + "log/proof/")
    html = "".join(page.request.get(url).text() for url in base_urls.values())
    errors = []
    for name, action in get_actions(GAMES[system]).items():
        if action.role != role:
            continue
        # Prefer the URL that a page links to, since its query identifies the botch or item.
        match = re.search(rf'hx-get="([^"]*/actions/{name}/[^"]*)"', html)
        url = unescape(match[1]) if match else f"{base_urls[action.scope]}actions/{name}/"
        page.evaluate("url => htmx.ajax('GET', url, '#dialog')", url)
        expect(page.locator("#dialog #dialog-title"), name).to_be_visible()
        expect(page.locator("#dialog :is(input, select, textarea, summary, button, a):focus"), name).to_be_attached()
        errors += [f"{name}: {error}" for error in find_page_errors(page, "#dialog")]
        page.keyboard.press("Escape")
    assert not errors, "\n".join(errors)


def click_button(page, name):
    page.get_by_role("button", name=name).first.click()


@pytest.mark.parametrize(
    ("system", "roll_selector"), [("exalted", "#call > button"), ("rising_legends", ".strikes .hint")]
)
def test_history_and_real_dice_dialogs_are_valid(page_loader, system, roll_selector):
    page = page_loader(system, "player", CHARACTER_URL)
    page.locator("[hx-get*='/why/']").first.click()
    expect(page.locator("#dialog .field-history")).to_be_visible()
    assert_page_valid(page, "#dialog")
    page.keyboard.press("Escape")
    click_button(page, "Real dice")
    page.locator(roll_selector).first.click()
    expect(page.get_by_label("What the dice show")).to_be_visible()
    assert_page_valid(page, "#dialog")


@pytest.mark.parametrize(
    ("url", "form_data", "button", "expected_selector"),
    [
        (CHARACTER_URL, {}, "Change", "#notes textarea"),
        (CAMPAIGN_URL + "log/proof/", {}, "Check the chain", ".notice.good"),
        ("/accounts/", {}, "Account:", "#account-menu"),
        ("/accounts/tokens/", {"Name": SHORT_TEXT[:-1]}, "Make", ".copyable"),
        ("/accounts/tokens/", {"Name": SHORT_TEXT}, "Make", "[aria-invalid=true]"),
        (CAMPAIGN_URL + "webhooks/", {"Webhook URL": TEXT}, "Add channel", "[role=alert]"),
    ],
)
def test_page_is_valid_after_button_click(page_loader, url, form_data, button, expected_selector):
    page = page_loader("exalted", "game_master", url)
    page.locator("form").evaluate_all("forms => forms.forEach(form => form.noValidate = true)")
    expand_details(page, "main")
    for label, text in form_data.items():
        page.get_by_label(label).first.fill(text)
    click_button(page, button)
    expect(page.locator(expected_selector).first).to_be_visible()
    assert_page_valid(page)


def test_password_reset_link_page_is_valid(page_loader):
    new_player_page = page_loader("exalted", "anonymous", "/join/{code}/")
    new_player_page.locator("[name=username]").fill(f"N{SHORT_TEXT[:-1]}")
    new_player_page.locator("[type=password]").fill(PASSWORD)
    click_button(new_player_page, "Join the table")
    expect(new_player_page.locator(".campaign-header")).to_be_visible()
    page = page_loader("exalted", "game_master", CAMPAIGN_URL + "members/")
    page.get_by_label("Manage N").click()
    click_button(page, "Reset password")
    expect(page.locator(".copyable")).to_be_visible()
    assert_page_valid(page)


@pytest.mark.parametrize("system", GAMES)
def test_import_preview_is_valid(page_loader, campaign_factory, system):
    page = page_loader(system, "game_master", CAMPAIGN_URL + "characters/import/")
    exported = page.request.get(CHARACTER_URL.format(**campaign_factory(system).ids) + "export/").body()
    files = [
        {"name": name, "mimeType": "application/json", "buffer": content}
        for name, content in (("hero.json", exported), (TEXT, b"?"))
    ]
    page.locator("#files").set_input_files(files)
    expect(page.get_by_role("button", name="Save")).to_be_visible()
    assert_page_valid(page)


def test_toast_and_error_message_are_valid_on_small_phone(page_loader):
    page = page_loader("exalted", "player", CHARACTER_URL)
    page.set_viewport_size(SMALL_PHONE)
    roll_box = page.get_by_label("Roll box")
    roll_box.fill(f"5 ! {TEXT}")
    roll_box.press("Enter")
    # A toast with open details is not dismissed.
    page.locator("#toast summary").click()
    roll_box.fill(TEXT)
    roll_box.press("Enter")
    expect(page.locator("#roll-box .error-message[role=alert]").last).to_be_visible()
    expect(page.locator("#toast")).to_contain_text(MARKUP)
    assert_page_valid(page)


def test_page_checks_detect_markup_accessibility_and_overflow_errors(page_loader):
    page = page_loader("exalted", "anonymous", "/accounts/login/")
    page.locator("main").evaluate("(main, markup) => main.innerHTML += `${markup}<img width=900><pre>`", MARKUP)
    page.locator("main").evaluate("main => main.style.width = '900px'")
    errors = "\n".join(find_page_errors(page))
    assert all(substring in errors for substring in ("Unescaped markup", "image-alt", "360 px: html. overflows"))
