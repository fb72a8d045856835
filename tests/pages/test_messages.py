"""The message box, and messages as the pages show them."""

import pytest

from tests.play.test_messages import post_message, read_log
from tests.support.wiki import WikiClient

HTMX_HEADERS = {"HX-Request": "true"}


def submit_box(game, person, text, headers=None, **fields):
    data = {"text": text, "audience": "table", **fields}
    return person.client.post(f"/campaigns/{game.id}/actions/", data, headers=HTMX_HEADERS | (headers or {}))


def test_box_says_as_the_chosen_speaker_and_whispers_only_when_asked(exalted, azure):
    recipients = {"to[]": [exalted.get_member(exalted.ben).number]}
    submit_box(exalted, exalted.ana, "/really", speaker=azure, **recipients)
    submit_box(exalted, exalted.gwen, "Thunder.", speaker="narrator", audience="private", **recipients)
    assert read_log(exalted, exalted.ben) == ["Narrator, to ben: Thunder.", "Azure Sky: /really"]
    assert read_log(exalted, exalted.sam) == ["Azure Sky: /really"]


def test_repeated_submission_says_once(exalted):
    for _ in range(2):
        assert submit_box(exalted, exalted.ana, "Hello", {"Idempotency-Key": "one"}).status_code == 200
    assert read_log(exalted, exalted.ana) == ["ana: Hello"]


@pytest.mark.parametrize("line", ["/roll 3d6+2 # Loot", "/r3d6+2#Loot", " /ROLL 3d6 + 2 # Loot"])
def test_box_rolls_plain_dice(legends, line):
    assert "ana rolls 3d6+2 for Loot" in submit_box(legends, legends.ana, line).text


@pytest.mark.parametrize(
    ("text", "fields", "cause"),
    [
        ("", {}, "Text can&#x27;t be empty."),
        ("/roll", {}, "That has no dice."),
        ("/roll 1d0", {}, "A die has from 2 to 1,000 sides, not 0."),
        ("/roll 9999d6", {}, "That is 9,999 dice"),
        ("/roll " + "1" * 201, {}, "A roll can have at most 200 characters."),
        ("/roll dex", {}, "Choose a character to roll that for"),
        ("/w ben I took the key", {}, "/w is not a command."),
        (" /GMroll d20", {}, "/GMroll is not a command."),
        ("Hello", {"audience": "blind"}, "Only a /roll can be blind."),
        ("/roll d6", {"audience": "private", "to[]": [3]}, "A private roll is for you and the Storyteller."),
    ],
)
def test_box_rejects_invalid_input_with_its_cause(exalted, text, fields, cause):
    response = submit_box(exalted, exalted.ana, text, **fields)
    assert response.status_code == 400
    assert cause in response.text
    assert exalted.campaign.head == 0


def test_box_rolls_an_exalted_pool_for_the_speaker_or_the_only_character(exalted, azure):
    thug = exalted.create_character("Thug", npc=True)
    submit_box(exalted, exalted.ana, "/roll dex+melee")
    submit_box(exalted, exalted.gwen, "/r 7d10", speaker=thug)
    submit_box(exalted, exalted.gwen, "/roll 5", speaker="narrator", audience="private")
    assert [(entry.action, entry.character, entry.audience) for entry in exalted.get_log_payloads()[2:]] == [
        ("roll", 1, "table"),
        ("roll", 2, "table"),
        ("roll-dice", None, "private"),
    ]
    assert submit_box(exalted, exalted.ben, "/roll 5", speaker=azure).status_code == 403


def test_private_saved_roll_stays_private_in_the_box(exalted, azure):
    exalted.run_action("save-roll", azure, actor=exalted.ana, name="Sneak", text="5", audience="private")
    submit_box(exalted, exalted.ana, "/roll sneak")
    entry = exalted.get_log_payloads()[-1]
    assert (entry.action, entry.audience) == ("roll", "private")


def test_box_rolls_a_rising_legends_skill(legends):
    legends.create_character("Maren")
    submit_box(legends, legends.ana, "/roll poise dl 8")
    entry = legends.get_log_payloads()[-1]
    assert (entry.action, entry.rolls[0].difficulty) == ("skill-roll", 8)


def test_real_d100_is_typed_without_a_keypad(exalted):
    prompt = submit_box(exalted, exalted.ana, "/roll d100", real_dice="true").text
    assert 'inputmode="decimal"' in prompt
    assert 'data-face="1"' not in prompt
    assert "rolls 1d100: 73." in submit_box(exalted, exalted.ana, "/roll d100", **{"faces.dice": "73"}).text


def test_markdown_and_links_are_rendered_for_each_reader(exalted):
    gwen = WikiClient(exalted, exalted.gwen)
    page = gwen.create_page("Lair")
    post_message(exalted, exalted.ana, "**Run** to the [[Lair]] <script>")

    def read_page(person):
        return person.client.get(f"/campaigns/{exalted.id}/").text

    assert f'<strong>Run</strong> to the <a class="wiki-link" href="{page["url"]}">' in read_page(exalted.gwen)
    assert '<span class="missing-link">Lair</span> &lt;script&gt;' in read_page(exalted.ben)
    gwen.update_page(page, audience="table")
    assert page["url"] in read_page(exalted.ben)


def test_edit_and_erase_buttons_follow_permissions(exalted):
    post_message(exalted, exalted.ana)
    pages = {
        person.name: person.client.get(f"/campaigns/{exalted.id}/log/").text
        for person in (exalted.ana, exalted.ben, exalted.gwen, exalted.sam)
    }
    assert [name for name, html in pages.items() if "Edit message 1" in html] == ["ana"]
    assert [name for name, html in pages.items() if 'aria-label="Erase message 1"' in html] == ["ana", "gwen"]
    assert [name for name, html in pages.items() if 'id="message-box"' not in html] == ["sam"]


def test_erased_text_leaves_pages_that_were_cached_with_it(exalted, azure):
    number = post_message(exalted, exalted.ana, "Regrettable").json()["number"]
    base = f"/campaigns/{exalted.id}/"
    paths = [base, f"/characters/{azure}/", f"{base}log/", f"{base}log/{number}/", f"{base}log/export/"]
    paths += [f"{base}search/?q=regret", f"{base}log/?q=regret", f"{base}log/news/?after=0"]

    def find_paths_with_text():
        return [path for path in paths if b"Regrettable" in exalted.ben.client.get(path).getvalue()]

    assert find_paths_with_text() == paths
    exalted.gwen.client.post(f"{base}messages/{number}/erase/", headers=HTMX_HEADERS)
    assert find_paths_with_text() == []
    assert "This message was erased." in exalted.ben.client.get(f"{base}log/news/?q=regret&after={number}").text


def test_campaign_list_counts_unread_messages(exalted):
    post_message(exalted, exalted.ana)
    post_message(exalted, exalted.ana)
    assert "2 unread messages" in exalted.ben.client.get("/").text
    assert exalted.ben.client.get(f"/campaigns/{exalted.id}/log/read/").json() == {"unread": 2}
    exalted.ben.client.post(f"/campaigns/{exalted.id}/log/read/", {"last_read_entry": 2})
    assert "unread message" not in exalted.ben.client.get("/").text
