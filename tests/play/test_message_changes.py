"""Correcting, erasing, reading and exporting messages."""

from io import BytesIO

import pytest

from accounts.models import Token, TokenScope
from archives.importer import import_campaign
from archives.verification import verify_stored_campaign
from characters.visibility import get_public_viewer
from core.exceptions import InvalidInputError
from integrations.webhooks.backends import signed
from integrations.webhooks.queue import enqueue_next_batch
from integrations.webhooks.schemas import generate_secret
from tests.archives.test_archives import replace_and_rehash
from tests.play.test_messages import post_message, read_log
from tests.support.factories import JSONClient
from tests.support.wiki import WikiClient, build_zip, read_zip


@pytest.fixture
def message_url(exalted, campaign_url):
    number = post_message(exalted, exalted.ana, "The brigde burns.").json()["number"]
    return f"{campaign_url}messages/{number}/"


def test_author_corrects_message_without_a_new_entry(exalted, message_url):
    head_hash = exalted.campaign.head_hash
    message = exalted.ana.api_client.patch(message_url, {"text": "The bridge burns."}).json()["message"]
    assert (message["edited"], message["version"]) == (True, 2)
    assert read_log(exalted, exalted.ben, q="bridge") == ["ana: The bridge burns."]
    assert WikiClient(exalted, exalted.ben).search("brigde") == []
    assert [result["kind"] for result in WikiClient(exalted, exalted.ben).search("bridge")] == ["entry"]
    assert verify_stored_campaign(exalted.id).head_hash == head_hash


def test_only_author_corrects_and_only_author_or_game_master_erases(exalted, message_url):
    _, secret = Token.objects.create_token(exalted.ana.user, "overlay", scope=TokenScope.READ)
    read_client = JSONClient(headers={"Authorization": f"Bearer {secret}"})
    for client in (exalted.ben.api_client, exalted.sam.api_client, read_client):
        assert client.patch(message_url, {"text": "Forged"}).status_code == 403
        assert client.delete(message_url).status_code == 403
    assert exalted.gwen.api_client.patch(message_url, {"text": "Forged"}).status_code == 403
    for person in (exalted.gwen, exalted.ana):
        assert person.api_client.delete(message_url).status_code == 204
    assert read_log(exalted, exalted.ben) == ["ana: (erased)"]
    assert exalted.ana.api_client.patch(message_url, {"text": "Again"}).status_code == 409


def test_invalid_or_stale_correction_keeps_the_text(exalted, message_url):
    patch = exalted.ana.api_client.patch
    assert patch(message_url, {"text": " "}).json()["detail"] == "Text can't be empty."
    assert patch(message_url, {"text": "First", "version": 1}).status_code == 200
    assert patch(message_url, {"text": "First", "version": 1}).status_code == 200
    assert patch(message_url, {"text": "Second", "version": 1}).json()["code"] == "edit_conflict"
    assert read_log(exalted, exalted.ana) == ["ana: First"]


def test_entry_that_is_not_a_message_cannot_be_erased(exalted, azure, campaign_url):
    assert exalted.gwen.api_client.delete(f"{campaign_url}messages/1/").json()["detail"] == "Entry 1 is not a message."


def test_unread_count_has_only_visible_messages_by_others(exalted, campaign_url, message_url):
    def count_unread(person):
        return person.api_client.get(f"{campaign_url}read-marker/").json()["unread"]

    def mark_read(number):
        return exalted.gwen.api_client.patch(f"{campaign_url}read-marker/", {"last_read_entry": number}).json()

    post_message(exalted, exalted.ana, audience="private")
    exalted.run_action("roll-expression", expression="d6")
    assert [count_unread(person) for person in (exalted.gwen, exalted.ana, exalted.ben)] == [2, 0, 1]
    assert mark_read(1) == mark_read(0) == {"last_read_entry": 1, "unread": 1}
    assert mark_read(99) == {"last_read_entry": 3, "unread": 0}
    exalted.ana.api_client.delete(message_url)
    assert count_unread(exalted.ben) == 0


def test_log_shows_only_talk_or_only_rolls(exalted, azure, campaign_url, message_url):
    exalted.run_action("roll-expression", expression="d6", faces={"dice": [3]})
    exalted.run_action("roll", azure, dice=2)
    for kind, expected in (("talk", ["say"]), ("rolls", ["roll", "roll-expression"])):
        entries = exalted.ben.api_client.get(f"{campaign_url}log/", {"kind": kind}).json()["results"]
        assert [entry["action"] for entry in entries] == expected


def test_message_gives_its_readers_a_backlink_and_its_picture_until_erased(exalted, campaign_url):
    gwen, ana, ben = (WikiClient(exalted, person) for person in (exalted.gwen, exalted.ana, exalted.ben))
    page = gwen.create_page("Nexus", audience="table")
    name = gwen.upload_picture()["name"]
    number = post_message(exalted, exalted.gwen, f"[[Nexus]] ![[{name}]]", to=[ana.number]).json()["number"]

    def read_references(wiki):
        titles = [backlink["title"] for backlink in wiki.get_page(page)["backlinks"]]
        return titles, wiki.api.get(f"{wiki.url}pictures/{name}/").status_code

    assert read_references(ana) == ([f"Message #{number}"], 200)
    assert read_references(ben) == ([], 404)
    gwen.api.delete(f"{campaign_url}messages/{number}/")
    assert read_references(ana) == ([], 404)


def test_export_and_import_keep_corrections_whispers_and_erasures(exalted, campaign_url, message_url):
    exalted.ana.api_client.patch(message_url, {"text": "The bridge burns."})
    post_message(exalted, exalted.ana, "Trust [[nobody]].", to=[exalted.get_member(exalted.ben).number])
    erased_number = post_message(exalted, exalted.ben, "Regrettable").json()["number"]
    exalted.ben.api_client.delete(f"{campaign_url}messages/{erased_number}/")
    archive = exalted.gwen.api_client.get(f"{campaign_url}export/").getvalue()
    assert b"egrettable" not in b"".join(read_zip(archive).values())

    copy_url = f"/api/v1/campaigns/{import_campaign(exalted.gwen.user, BytesIO(archive))}/"
    get = exalted.gwen.api_client.get
    assert [(entry["text"], entry["audience"]) for entry in get(f"{copy_url}log/").json()["results"]] == [
        ("ben: (erased)", "table"),
        ("ana, to ben: Trust [[nobody]].", "private"),
        ("ana: The bridge burns.", "table"),
    ]
    (match,) = get(f"{copy_url}log/", {"q": "bridge"}).json()["results"]
    assert match["message"]["edited"]
    assert get(f"{copy_url}read-marker/").json()["unread"] == 0
    assert read_zip(get(f"{copy_url}export/").getvalue())["messages.jsonl"] == read_zip(archive)["messages.jsonl"]


@pytest.mark.parametrize(
    ("file_name", "old", "new", "cause"),
    [
        ("messages.jsonl", b'"number":2', b'"number":1', "entry 1 is repeated, out of order or not a message"),
        ("messages.jsonl", b'"number":3', b'"number":2', "entry 2 is repeated, out of order or not a message"),
        ("messages.jsonl", b"Hello", b"\\u0000", "Line 1 of messages.jsonl is damaged"),
        ("log.jsonl", b'"to":[]', b'"to":["ben"]', "Entry 2 is not one that Brink could have written"),
        ("log.jsonl", b'"readers":[]', b'"readers":[99]', "Entry 2 is not one that Brink could have written"),
    ],
)
def test_import_rejects_invalid_messages(exalted, azure, campaign_url, file_name, old, new, cause):
    for _ in range(2):
        post_message(exalted, exalted.ana)
    files = read_zip(exalted.gwen.api_client.get(f"{campaign_url}export/").getvalue())
    replace_and_rehash(file_name, old, new)(files)
    with pytest.raises(InvalidInputError, match=cause):
        import_campaign(exalted.gwen.user, BytesIO(build_zip(files)))


def test_webhook_sends_only_current_text_of_messages_to_the_table(exalted, campaign_url, message_url):
    webhook = exalted.campaign.webhooks.create(
        owner=exalted.get_member(exalted.gwen), kind="signed", secret=generate_secret(), events=["messages"], cursor=0
    )
    post_message(exalted, exalted.ana, audience="private")
    erased_number = post_message(exalted, exalted.ana).json()["number"]
    exalted.ana.api_client.delete(f"{campaign_url}messages/{erased_number}/")
    exalted.run_action("end-scene")
    webhook.refresh_from_db()
    enqueue_next_batch(webhook)
    (delivery,) = webhook.deliveries.all()

    def build_body():
        return signed.build_message(delivery, get_public_viewer(exalted.campaign).get_entry_or_404(delivery.entry)).body

    assert b"burns" in build_body()
    exalted.ana.api_client.delete(message_url)
    assert b"burns" not in build_body()
