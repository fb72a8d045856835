from playwright.sync_api import expect

from tests.characters.file_factories import SAMPLE_DIRECTORY, build_image


def create_campaign(server, name="Paper Boats"):
    gwen = server.get_account("gwen")
    return gwen, server.create_api_client(gwen).post("campaigns/", json={"name": name, "system": "exalted"}).json()[
        "id"
    ]


def build_upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_character_import_shows_preview_and_saves_selected_characters(server, phone):
    gwen, campaign = create_campaign(server)
    page = phone(gwen, f"/campaigns/{campaign}/characters/import/")
    page.set_input_files("#files", build_upload("sheet.pdf", b"%PDF-1.7"))
    expect(page.get_by_role("alert")).to_contain_text("This is a PDF")

    page.set_input_files("#files", [SAMPLE_DIRECTORY / "heron.ecg", SAMPLE_DIRECTORY / "wren.character.json"])
    expect(page.locator(".import-preview").first).to_contain_text("Second Martial Arts Excellency")
    expect(page.locator(".import-preview").first).to_contain_text("Experience spent on traits")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert server.create_api_client(gwen).get(f"campaigns/{campaign}/characters/").json()["results"] == []

    page.get_by_label("How to import Wren").select_option("")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Héron of Nexus")
    assert len(server.create_api_client(gwen).get(f"campaigns/{campaign}/characters/").json()["results"]) == 1


def test_note_and_portrait_edits_survive_concurrent_updates(server, laptop):
    gwen, campaign = create_campaign(server)
    api = server.create_api_client(gwen)
    azure = api.post(f"campaigns/{campaign}/characters/", json={"name": "Azure Sky"}).json()["id"]
    page = laptop(gwen, f"/characters/{azure}/")
    shared_note = page.locator('.note[data-kind="shared"]')
    shared_note.get_by_role("button", name="Write").click()
    shared_note.get_by_role("textbox").fill("Mine")

    api.patch(f"characters/{azure}/notes/shared/", json={"text": "Theirs", "version": 0})
    api.patch(f"characters/{azure}/notes/private/", json={"text": "Afraid of the sea", "version": 0})
    expect(page.locator("#notes")).to_contain_text("Afraid of the sea")
    page.keyboard.type(" still")
    expect(shared_note.get_by_role("textbox")).to_have_value("Mine still")

    shared_note.get_by_role("button", name="Save").click()
    expect(shared_note.get_by_role("alert")).to_contain_text("Theirs")
    shared_note.get_by_role("textbox").fill("Theirs and **mine**")
    shared_note.get_by_role("button", name="Save").click()
    expect(shared_note.locator("strong")).to_have_text("mine")

    with page.expect_file_chooser() as chooser_info:
        page.get_by_text("Choose a picture").click()
    api.patch(f"characters/{azure}/notes/private/", json={"text": "Afraid of nothing", "version": 1})
    expect(page.locator("#notes")).to_contain_text("Afraid of nothing")
    chooser_info.value.set_files(build_upload("azure.png", build_image()))
    expect(page.locator("img.portrait")).to_have_js_property("naturalWidth", 60)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("img.portrait")).to_have_count(0)


def test_campaign_export_imports_on_another_server(server, new_server, laptop):
    gwen, campaign = create_campaign(server, "Far Travelled")
    server.create_api_client(gwen).post(f"campaigns/{campaign}/characters/", json={"name": "Azure Sky"})
    page = laptop(gwen, f"/campaigns/{campaign}/export/")
    with page.expect_download() as download_info:
        page.get_by_role("link", name="Download").click()
    expect(page.get_by_role("status").filter(has_text="far-travelled.brink.zip")).to_be_visible()
    exported = download_info.value.path().read_bytes()

    other_server = new_server().start()
    page = laptop(other_server.get_account("zoe"), "/campaigns/import/", server=other_server)
    page.set_input_files("[name=file]", build_upload("cut.zip", exported[:-50]))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("cut off")

    page.set_input_files("[name=file]", build_upload("whole.zip", exported))
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/members/")
    assert "Far Travelled: the hash chain is valid" in other_server.run_command("verify").stdout


def test_printed_sheet_includes_only_shared_note(server, laptop):
    gwen, campaign = create_campaign(server)
    api = server.create_api_client(gwen)
    kinds = ("shared", "private", "game_master")
    azure = api.post(f"campaigns/{campaign}/characters/", json={"name": "Azure Sky"}).json()["id"]
    for kind in kinds:
        api.patch(f"characters/{azure}/notes/{kind}/", json={"text": "Written", "version": 0}).raise_for_status()
    page = laptop(gwen, f"/characters/{azure}/")
    expect(page.locator(".note .prose:visible")).to_have_count(3)
    page.emulate_media(media="print")
    expect(page.locator(".note:visible")).to_have_attribute("data-kind", "shared")
