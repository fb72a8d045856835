import pytest

from accounts.models import Token, TokenScope
from audit.models import Entry
from campaigns.models import Member
from tests.support.factories import JSONClient


def post_message(game, person, text="Hello", **fields):
    return person.api_client.post(f"/api/v1/campaigns/{game.id}/actions/say/", {"text": text, **fields})


def read_log(game, person, **query):
    entries = person.api_client.get(f"/api/v1/campaigns/{game.id}/log/", query).json()["results"]
    return [entry["text"] for entry in entries if entry["action"] == "say"]


def get_reader_names(game, **query):
    return {person.name for person in (game.gwen, game.ana, game.ben, game.sam) if read_log(game, person, **query)}


def test_message_text_is_stored_outside_the_chain(legends):
    entry = post_message(legends, legends.ana, " The *bridge*\r\nburns. ").json()
    assert entry["text"] == "ana: The *bridge*\nburns."
    assert entry["message"]["text"] == "The *bridge*\nburns."
    assert get_reader_names(legends, q="bridge") == {"gwen", "ana", "ben", "sam"}
    assert "bridge" not in Entry.objects.get().body


def test_speaker_is_a_character_an_npc_or_the_narrator(exalted, azure):
    thug = exalted.create_character("Thug", npc=True)
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    assert post_message(exalted, exalted.ana, character=azure).json()["message"]["character"] == azure
    for fields in ({"character": thug}, {"character": spy}, {"narrator": True}):
        post_message(exalted, exalted.gwen, **fields)
    assert read_log(exalted, exalted.ben) == ["Narrator: Hello", "Someone: Hello", "Thug: Hello", "Azure Sky: Hello"]
    assert read_log(exalted, exalted.ben, q="spy") == []


def test_player_speaks_only_as_own_character(exalted, azure):
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    assert post_message(exalted, exalted.ben, character=azure).status_code == 403
    assert post_message(exalted, exalted.ben, narrator=True).status_code == 403
    assert "no such character" in post_message(exalted, exalted.ben, character=spy).text
    assert post_message(exalted, exalted.sam).status_code == 403


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": " \n "}, "Text can't be empty."),
        ({"text": "x" * 8_001}, "Text can have at most 8000 characters."),
        ({"text": "a\0b"}, "Text has a character that is not allowed"),
        ({"to": [99]}, "Number 99 is not a member of this campaign"),
        ({"to": [2], "audience": "table"}, "A whisper is private"),
        ({"audience": "blind"}, "Only a plain roll"),
        ({"note": "Permanent"}, "A message takes no note"),
    ],
)
def test_invalid_message_is_rejected_with_its_cause(exalted, fields, cause):
    response = post_message(exalted, exalted.ana, **fields)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert exalted.campaign.head == 0


def test_whisper_to_removed_member_is_rejected(exalted):
    number = exalted.get_member(exalted.ben).number
    Member.objects.filter(number=number).update(removed=True)
    assert "is not a member" in post_message(exalted, exalted.ana, to=[number]).text


def test_whisper_is_read_by_author_recipients_and_game_master(exalted):
    entry = post_message(exalted, exalted.ana, to=[exalted.get_member(exalted.sam).number]).json()
    assert (entry["text"], entry["audience"]) == ("ana, to sam: Hello", "private")
    assert get_reader_names(exalted) == get_reader_names(exalted, q="hello") == {"gwen", "ana", "sam"}
    reveal_url = f"/api/v1/campaigns/{exalted.id}/actions/reveal/"
    assert exalted.gwen.api_client.post(reveal_url, {"entry": entry["number"]}).status_code == 409


def test_whisper_does_not_follow_its_speaker_to_another_player(exalted, azure):
    post_message(exalted, exalted.ana, character=azure, audience="private")
    exalted.run_action("hand-over", azure, player=exalted.get_member(exalted.ben).number)
    assert get_reader_names(exalted) == {"gwen", "ana"}


def test_game_masters_whispers_are_hidden_from_their_read_token(exalted):
    post_message(exalted, exalted.ana, to=[exalted.get_member(exalted.gwen).number])
    post_message(exalted, exalted.gwen, to=[exalted.get_member(exalted.ana).number])
    _, secret = Token.objects.create_token(exalted.gwen.user, "overlay", scope=TokenScope.READ)
    client = JSONClient(headers={"Authorization": f"Bearer {secret}"})
    assert client.get(f"/api/v1/campaigns/{exalted.id}/log/").json()["results"] == []


def test_repeated_whisper_is_withheld_after_its_author_is_demoted(exalted, campaign_url):
    def send_whisper():
        data = {"text": "The spy is Ben.", "audience": "private"}
        return exalted.gwen.api_client.post(f"{campaign_url}actions/say/", data, headers={"Idempotency-Key": "one"})

    assert "The spy" in send_whisper().text
    Member.objects.filter(user=exalted.gwen.user).update(role="player")
    assert send_whisper().json()["message"] is None
