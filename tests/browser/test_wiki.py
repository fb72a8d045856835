"""Writing, showing and finding wiki pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.assertions import find_page_errors
from tests.browser.test_log import LogCampaign
from tests.characters.file_factories import build_image
from tests.support.wiki import build_zip


@pytest.fixture
def campaign(server):
    return LogCampaign(server)


def create_page(campaign, title, text="", **fields):
    response = campaign.api.post(f"campaigns/{campaign.id}/wiki/", json={"title": title, "text": text, **fields})
    return response.raise_for_status().json()


def test_game_master_writes_and_shows_page_and_player_finds_it(laptop, phone, campaign):
    player = phone(campaign.ana, f"/characters/{campaign.azure}/")
    log_reader = phone(campaign.ana, f"{campaign.path}log/")
    page = laptop(campaign.gwen, f"{campaign.path}wiki/")
    page.get_by_role("link", name="New page").click()
    page.get_by_label("Title").fill("The Letter")
    text = page.get_by_label("Text", exact=True)
    text.press_sequentially("Come to the lighthouse, [[azu")
    expect(page.get_by_role("option")).to_have_text(["Azure SkyCharacter"])
    page.keyboard.press("Enter")
    expect(text).to_have_value("Come to the lighthouse, [[Azure Sky]]")
    page.get_by_label("Add a picture").set_input_files(
        {"name": "seal.png", "mimeType": "image/png", "buffer": build_image()}
    )
    expect(text).to_have_value(re.compile(r"\n!\[\[seal-"))
    page.get_by_label("For the Storyteller alone").fill("It is forged")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Show to the table").click()

    for screen in (player, log_reader):
        notice = screen.get_by_role("region", name="The Letter")
        expect(notice).to_contain_text("Come to the lighthouse")
        expect(notice).not_to_contain_text("forged")
        expect(notice.get_by_role("img", name="seal")).not_to_have_js_property("naturalWidth", 0)
    assert find_page_errors(player) == []
    player.get_by_role("button", name="Close").click()
    expect(log_reader.get_by_role("region", name="The Letter")).to_have_count(0)
    expect(player.locator("#mentions")).to_contain_text("The Letter")

    player.keyboard.press("/")
    player.get_by_label("Search the campaign").press_sequentially("LIGHT")
    expect(player.locator("mark")).to_have_text("lighthouse")
    assert find_page_errors(player, "#dialog") == []
    player.keyboard.press("ArrowDown")
    player.keyboard.press("Enter")
    expect(player.get_by_role("heading", level=1)).to_have_text("The Letter")


def test_draft_survives_closed_tab_and_expired_login_and_merges(laptop, campaign):
    wiki_page = create_page(campaign, "Plans", "one\ntwo\nthree")
    edit_url = f"{wiki_page['url']}edit/"
    first_tab = laptop(campaign.gwen, edit_url)
    context = first_tab.context
    first_tab.get_by_label("Text", exact=True).fill("one\ntwo\nthree\nfour")
    first_tab.close()
    campaign.api.patch(f"campaigns/{campaign.id}/wiki/{wiki_page['id']}/", json={"text": "ONE\ntwo\nthree"})

    page = context.new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(edit_url)
    expect(page.get_by_text("Your unsaved draft is restored.")).to_be_visible()
    cookies = context.cookies()
    context.clear_cookies(name="sessionid")
    page.evaluate("document.getElementById('page-form')?.requestSubmit()")
    expect(page).to_have_url(re.compile("/accounts/login/"))
    context.add_cookies(cookies)
    page.goto(edit_url)
    expect(page.get_by_text("Your unsaved draft is restored.")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".prose")).to_have_text("ONE two three four")
    expect(page).to_have_url(re.compile(f"{wiki_page['url']}$"))
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('brink-draft'))") == []


def test_checked_task_reaches_other_reader_and_version_is_restored(laptop, phone, campaign):
    wiki_page = create_page(campaign, "Tasks", "- [ ] rope\n- [ ] oil", audience="table", players_can_edit=True)
    page = laptop(campaign.gwen, wiki_page["url"])
    player = phone(campaign.ana, campaign.path)
    player.get_by_role("button", name="Open in the wiki").click()
    expect(player.get_by_role("heading", level=1)).to_have_text("Tasks")
    player.wait_for_load_state()
    player.get_by_label("oil").check()
    expect(page.get_by_label("oil")).to_be_checked()
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Version 1").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Restore this version").click()
    expect(player.get_by_label("oil")).not_to_be_checked()


def test_vault_import_reports_errors_and_skipped_files(laptop, campaign):
    page = laptop(campaign.gwen, f"{campaign.path}wiki/import/")

    def import_files(files):
        file = {"name": "vault.zip", "mimeType": "application/zip", "buffer": build_zip(files)}
        page.get_by_label("Zip file").set_input_files(file)
        page.get_by_role("button", name="Import").click()

    import_files({"Long.md": "x" * 50_001})
    expect(page.get_by_role("alert")).to_contain_text("Long.md: Text can have at most")
    import_files({"Nexus.md": "A city", "rules.pdf": ""})
    expect(page.locator("#import-result")).to_contain_text(re.compile("1 page imported.*rules.pdf", re.DOTALL))


def test_shown_page_can_be_hidden_in_view_as_without_dismissing_it(laptop, campaign):
    create_page(campaign, "The Letter", audience="table")
    page = laptop(campaign.gwen, f"{campaign.path}?as=2")
    page.get_by_role("button", name="Hide in this tab").click()
    expect(page.locator(".shown-page")).to_be_hidden()
    page.reload()
    expect(page.locator(".shown-page")).to_be_visible()
