import io
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from campaigns.models import Campaign
from characters.models import Character, Note
from core import zipfiles
from tests.support.character_api import upload_file
from tests.support.large_sheets import build_charms, remove_quotas


def export_archive(game):
    return b"".join(game.gwen.api_client.get(f"/api/v1/campaigns/{game.id}/export/").streaming_content)


def test_repetitive_campaign_is_not_refused_as_a_zip_bomb(exalted, monkeypatch):
    monkeypatch.setattr(zipfiles, "RATIO_EXEMPT_BYTES", 100_000)
    monkeypatch.setattr(zipfiles, "MAX_COMPRESSION_RATIO", 100)
    exalted.run_action("create-character", name="Extra", npc=True, copies=20)
    Note.objects.bulk_create(
        Note(character=character, kind=kind, text="a" * 50_000)
        for character in exalted.campaign.characters.all()
        for kind in Note.Kind.values
    )

    content = export_archive(exalted)

    assert zipfiles.PADDING_FILE in ZipFile(io.BytesIO(content)).namelist()
    assert upload_file(exalted.gwen, "campaigns/import/", content).status_code == 201


@pytest.mark.parametrize("limit_name", ["MAX_LINE_BYTES", "MAX_CHARACTERS_FILE_BYTES"])
def test_archive_too_large_to_upload_is_verified_and_imported_by_command(exalted, monkeypatch, tmp_path, limit_name):
    remove_quotas(monkeypatch)
    monkeypatch.setattr(f"archives.reader.{limit_name}", 1024 * 1024)
    npc = exalted.create_character("Tome", npc=True, charms=build_charms(500))
    exalted.run_action("copy-character", npc, copies=3)
    path = tmp_path / "campaign.zip"
    path.write_bytes(export_archive(exalted))

    response = upload_file(exalted.gwen, "campaigns/import/", path.read_bytes())
    call_command("verify", path)
    call_command("importcampaign", "gwen", path)

    assert (response.status_code, "brink importcampaign" in response.json()["detail"]) == (413, True)
    imported = Campaign.objects.exclude(pk=exalted.id).get()
    assert imported.head_hash == exalted.campaign.head_hash
    assert Character.objects.get(campaign=imported, number=4).sheet == exalted.get_sheet(npc)


@pytest.mark.parametrize(("content", "expected_message"), [(None, "Cannot read"), (b"text", "not a Brink campaign")])
def test_import_command_reports_an_unusable_file(exalted, tmp_path, content, expected_message):
    path = tmp_path / "campaign.zip"
    if content:
        path.write_bytes(content)

    with pytest.raises(CommandError, match=expected_message):
        call_command("importcampaign", "gwen", path)
