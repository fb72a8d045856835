from django.core.files.uploadedfile import SimpleUploadedFile


def export_character(game, character_id):
    return SimpleUploadedFile("export.json", game.gwen.client.get(f"/characters/{character_id}/export/").content)


def preview_import(game, account, *files):
    return account.client.post(f"/campaigns/{game.id}/characters/import/", {"file": files}).text


def test_preview_and_api_warn_about_name_in_use(exalted, azure, campaign_url):
    expected_warning = "This campaign already has a character called Azure Sky."
    assert expected_warning in preview_import(exalted, exalted.ana, export_character(exalted, azure))
    response = exalted.ana.client.post(f"{campaign_url}characters/import/", {"file": export_character(exalted, azure)})
    assert response.json()["duplicates"] == [expected_warning]


def test_warning_covers_repeats_in_upload_but_not_hidden_npcs(exalted):
    mask = exalted.create_character("The Mask", npc=True, hidden=True)
    html = preview_import(exalted, exalted.ana, export_character(exalted, mask), export_character(exalted, mask))
    assert "This campaign already has" not in html
    assert html.count("This upload already has a character called The Mask.") == 1
