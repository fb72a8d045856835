import hashlib
import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import User
from archives.importer import CampaignImporter
from audit.models import Entry, FieldIndex
from audit.payload import hash_text
from campaigns.models import Campaign
from campaigns.services.invites import create_invite
from characters.models import Character
from journal.services import update_journal_note
from play.demo import GAME_MASTER_USERNAME, get_or_create_demo
from play.services.invites import accept_invite
from tests.characters.file_factories import build_image, build_zip, extract_zip
from tests.support.character_api import get_readable_notes, upload_file, write_note
from tests.support.factories import UserFixture


@pytest.fixture
def game(exalted, azure):
    """A campaign with six log entries, a note, a portrait and a journal note."""
    exalted.create_character("Spy", npc=True, hidden=True)
    exalted.run_action("roll", azure, actor=exalted.ana, dice=3, audience="private", faces={"roll": [7, 2, 1]})
    exalted.run_action("adjust", azure, field="limit", by=2, note="Typed \\u0000 and \u2028 as text")
    exalted.run_action("undo", entry=exalted.run_action("end-scene").number)
    write_note(exalted.ana, azure, "private", "Afraid of the sea")
    upload_file(exalted.ana, f"characters/{azure}/portrait/", build_image())
    update_journal_note(exalted.get_member(exalted.gwen), "story", 1, "title", {"text": "Salt and Ash", "version": 0})
    return exalted


def export_archive(user, campaign_id):
    return b"".join(user.api_client.get(f"/api/v1/campaigns/{campaign_id}/export/").streaming_content)


def post_import(user, content, **headers):
    return upload_file(user, "campaigns/import/", content, **headers)


def run_verify(*arguments):
    output = io.StringIO()
    call_command("verify", *arguments, stdout=output)
    return output.getvalue()


def test_export_import_export_produces_identical_archive(game):
    first = export_archive(game.gwen, game.id)
    copy = post_import(game.gwen, first).json()

    assert copy["id"] != game.id
    assert export_archive(game.gwen, copy["id"]) == first
    assert {"portraits/1.webp", "journal.jsonl"} <= {name for name, content in extract_zip(first).items() if content}
    assert run_verify().count(game.campaign.head_hash) == 2


def test_demo_campaigns_round_trip_with_identical_rows(db):
    get_or_create_demo()
    host = UserFixture(GAME_MASTER_USERNAME)

    def get_rows(campaign_id):
        characters = Character.objects.filter(campaign=campaign_id).order_by("number")
        return (
            list(characters.values_list("name", "npc", "hidden", "status", "player", "version", "stored_sheet")),
            set(FieldIndex.objects.filter(campaign=campaign_id).values_list("number", "character", "field")),
            Campaign.objects.values_list("stored_state", "stored_options", "has_rolled").get(pk=campaign_id),
        )

    for original in list(Campaign.objects.values_list("pk", flat=True)):
        assert get_rows(post_import(host, export_archive(host, original)).json()["id"]) == get_rows(original)
    assert run_verify().count("the hash chain is valid") == 4


def test_importing_user_becomes_game_master_and_invited_player_regains_character(game):
    zoe = UserFixture("zoe", may_create_campaigns=True)
    yan = UserFixture("yan")
    copy = Campaign.objects.get(pk=post_import(zoe, export_archive(game.gwen, game.id)).json()["id"])
    members = copy.members.order_by("number")
    assert [(member.name, member.user) for member in members] == [
        ("zoe", zoe.user),
        ("ana", None),
        ("ben", None),
        ("sam", None),
    ]
    assert game.ana.api_client.get(f"/api/v1/campaigns/{copy.pk}/").status_code == 404

    accept_invite(yan.user, create_invite(members[0], {"seat": 2}).code)
    azure = copy.characters.get(number=1).pk
    assert get_readable_notes(yan, azure) == {"private": "Afraid of the sea"}
    assert yan.api_client.post(f"/api/v1/characters/{azure}/actions/roll/", {"dice": 2}).json()["number"] == 8
    log = yan.api_client.get(f"/api/v1/campaigns/{copy.pk}/log/").json()["results"]
    assert [(entry["number"], entry["undone_by"]) for entry in log[3:]] == [(5, 6), (4, None), (3, None), (1, None)]
    assert run_verify().count("the hash chain is valid") == 2


def test_archive_contains_no_credentials(game):
    invite = create_invite(game.get_member(game.gwen), {})
    contents = b"".join(extract_zip(export_archive(game.gwen, game.id)).values())
    for secret in (invite.code, game.gwen.token, User.objects.get(username="gwen").password):
        assert secret.encode() not in contents


def test_export_requires_game_master_and_import_requires_create_permission(game):
    for path in ("/api/v1/campaigns/{}/export/", "/campaigns/{}/export/", "/campaigns/{}/export/file/"):
        users = (game.ana, game.sam, game.olga)
        assert [user.client.get(path.format(game.id)).status_code for user in users] == [403, 403, 404]
    assert post_import(game.ana, export_archive(game.gwen, game.id)).status_code == 403


def test_export_ignores_actions_run_during_streaming(game, azure):
    chunks = iter(game.gwen.api_client.get(f"/api/v1/campaigns/{game.id}/export/").streaming_content)
    first_chunk = next(chunks)
    game.run_action("adjust", azure, field="limit", by=3)
    write_note(game.ana, game.create_character("Latecomer"), "shared", "Just arrived")

    copy = post_import(game.gwen, first_chunk + b"".join(chunks))
    assert (copy.status_code, copy.json()["head"]) == (201, 6)


def test_archive_with_directory_prefix_imports(game):
    files = extract_zip(export_archive(game.gwen, game.id))
    prefixed_archive = build_zip({f"noon/{name}": content for name, content in files.items()})
    assert post_import(game.gwen, prefixed_archive).status_code == 201


def test_import_with_repeated_idempotency_key_creates_one_campaign(game):
    file = export_archive(game.gwen, game.id)
    first, repeated = (post_import(game.gwen, file, **{"Idempotency-Key": "once"}).json()["id"] for _ in range(2))
    assert (first, Campaign.objects.count()) == (repeated, 2)


def replace_bytes(name, old, new):
    def tamper(files):
        assert old in files[name]
        files[name] = files[name].replace(old, new, 1)

    return tamper


def select_entries(*numbers):
    def tamper(files):
        lines = files["log.jsonl"].splitlines(keepends=True)
        files["log.jsonl"] = b"".join(lines[number - 1] for number in numbers)

    return tamper


def replace_and_rehash(name, old, new):
    """Return a function that replaces `old` with `new` in file `name` and recomputes every hash."""

    def tamper(files):
        replace_bytes(name, old, new)(files)
        manifest = json.loads(files["manifest.json"])
        previous = ""
        lines = []
        for line in files["log.jsonl"].splitlines():
            lines.append(json.dumps(json.loads(line) | {"previous": previous}))
            previous = hash_text(lines[-1])
        digests = {name: hashlib.sha256(files[name]).hexdigest() for name in manifest["sha256"]}
        files["log.jsonl"] = "\n".join(lines)
        files["manifest.json"] = json.dumps(manifest | {"head_hash": previous, "sha256": digests})

    return tamper


INVALID_ENTRY_MESSAGE = "is not one that Brink could have written"
TAMPERING_CASES = {
    "altered die": (replace_bytes("log.jsonl", b"[7,2,1]", b"[7,9,9]"), "Entry 3 has been altered"),
    "impossible die": (replace_bytes("log.jsonl", b"[7,2,1]", b"[7,2,99]"), "Entry 3 has been altered"),
    "removed entry": (select_entries(1, 2, 4, 5, 6), "Entry 3 has been removed"),
    "removed end": (select_entries(1, 2, 3, 4, 5), "Entry 6 has been removed"),
    "reordered": (select_entries(1, 2, 4, 3, 5, 6), "Entry 3 is out of order"),
    "altered note": (replace_bytes("notes.jsonl", b"sea", b"sky"), "notes.jsonl has been changed"),
    "missing portrait": (lambda files: files.pop("portraits/1.webp"), "portraits/1.webp is missing"),
    "missing manifest": (lambda files: files.pop("manifest.json"), "not a Brink campaign export"),
    "newer format": (replace_bytes("manifest.json", b'"version": 2', b'"version": 3'), "A newer Brink"),
    "altered day": (replace_bytes("manifest.json", b'"day": 0', b'"day": 9'), "day or turn order"),
    "forged sheet": (
        replace_and_rehash("characters.jsonl", b'"limit":2', b'"limit":0'),
        "Azure Sky's sheet is not what",
    ),
    "forged secrecy": (replace_and_rehash("characters.jsonl", b'"hidden":true', b'"hidden":false'), "Hidden differs"),
    "forged die": (replace_and_rehash("log.jsonl", b"[7,2,1]", b"[7,2,-99]"), f"Entry 3 {INVALID_ENTRY_MESSAGE}"),
    "forged cast": (
        replace_and_rehash("log.jsonl", b'"involved":[2]', b'"involved":[9]'),
        f"Entry 2 {INVALID_ENTRY_MESSAGE}",
    ),
    "forged facts": (
        replace_and_rehash("log.jsonl", b'"entries":[5]', b'"entries":5'),
        f"Entry 6 {INVALID_ENTRY_MESSAGE}",
    ),
    "forged nul": (
        replace_and_rehash("log.jsonl", b'"note":""', b'"note":"\\u0000"'),
        f"Entry 1 {INVALID_ENTRY_MESSAGE}",
    ),
    "unknown event": (replace_and_rehash("log.jsonl", b'"key":"undone"', b'"key":"unheard_of"'), "Entry 6 tells of"),
    "forged portrait": (replace_and_rehash("portraits/1.webp", b"RIFF", b"<svg"), "not a whole JPEG"),
}


@pytest.mark.parametrize(("tamper", "expected_detail"), TAMPERING_CASES.values(), ids=TAMPERING_CASES)
def test_tampered_archive_fails_verify_and_imports_nothing(game, tamper, expected_detail, tmp_path, monkeypatch):
    monkeypatch.setattr("archives.importer.BATCH_BYTES", 1)
    files = extract_zip(export_archive(game.gwen, game.id))
    tamper(files)
    (tmp_path / "export.zip").write_bytes(build_zip(files))

    response = post_import(game.gwen, build_zip(files))
    assert response.status_code == 400
    assert expected_detail in response.json()["detail"]
    assert (Campaign.objects.count(), Entry.objects.count(), Character.objects.count()) == (1, 6, 2)
    with pytest.raises(CommandError, match=expected_detail):
        run_verify(tmp_path / "export.zip")


def test_truncated_corrupt_foreign_or_overcompressed_file_is_rejected(game):
    file = export_archive(game.gwen, game.id)
    flipped = file[:70] + bytes([file[70] ^ 1]) + file[71:]
    for content, expected_detail in (
        (file[:-100], "cut off"),
        (flipped, "damaged"),
        (b"%PDF-1.7", "not a Brink campaign export"),
        (build_zip({"manifest.json": " " * 40_000_000}), "40,000,000 bytes uncompressed"),
    ):
        assert expected_detail in post_import(game.gwen, content).json()["detail"]
    assert Campaign.objects.count() == 1


def test_partial_import_is_inaccessible_and_deleted_on_close(game, monkeypatch):
    monkeypatch.setattr("archives.importer.BATCH_BYTES", 1)
    steps = CampaignImporter(game.gwen.user, io.BytesIO(export_archive(game.gwen, game.id))).run_steps()
    assert (next(steps), next(steps), Entry.objects.count()) == (1, 2, 8)
    assert len(game.gwen.api_client.get("/api/v1/campaigns/").json()["results"]) == 1
    assert run_verify().count("the hash chain is valid") == 1

    steps.close()
    assert (Campaign.objects.count(), Entry.objects.count()) == (1, 6)


def test_import_page_streams_progress(game, monkeypatch):
    monkeypatch.setattr("archives.importer.BATCH_BYTES", 1)
    response = game.gwen.client.post("/campaigns/import/", {"file": io.BytesIO(export_archive(game.gwen, game.id))})
    *steps, last = map(json.loads, response.streaming_content)

    assert steps == [{"done": done, "total": 6} for done in range(1, 7)]
    assert last == {"url": f"/campaigns/{Campaign.objects.exclude(pk=game.id).get().pk}/members/"}


def test_import_deletes_abandoned_partial_imports(game):
    Campaign.objects.create(name="Half imported", system="exalted")
    Campaign.objects.update(created_at=timezone.now() - timedelta(days=2))
    post_import(game.gwen, export_archive(game.gwen, game.id))
    assert [campaign.name for campaign in Campaign.objects.all()] == ["The Long Noon"] * 2


def test_verify_detects_sheet_modified_without_log_entry(game, azure):
    stored = game.get_character(azure).stored_sheet
    Character.objects.filter(pk=azure).update(stored_sheet=stored.replace('"limit":2', '"limit":1'))
    with pytest.raises(CommandError, match="Azure Sky's sheet is not what the log adds up to: Limit differs"):
        run_verify()


def test_verify_file_makes_no_database_queries(game, tmp_path, django_assert_num_queries):
    (tmp_path / "export.zip").write_bytes(export_archive(game.gwen, game.id))
    with django_assert_num_queries(0):
        output = run_verify(tmp_path / "export.zip")
    assert f"6:{game.campaign.head_hash}" in output


def test_verify_file_checks_expected_head(game, tmp_path):
    expected_head = f"{game.campaign.head}:{game.campaign.head_hash}"
    file = tmp_path / "noon.zip"
    game.run_action("end-scene")
    file.write_bytes(export_archive(game.gwen, game.id))

    assert "The chain contains the --kept head" in run_verify(file, "--kept", expected_head)
    for invalid_head, expected_detail in ("0" * 64, "not in this chain"), (expected_head[:40], "not a whole head"):
        with pytest.raises(CommandError, match=expected_detail):
            run_verify(file, "--kept", invalid_head)
    with pytest.raises(CommandError, match="requires EXPORT_FILE"):
        run_verify("--kept", expected_head)
