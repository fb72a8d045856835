import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from integrations.webhooks.backends.discord import escape_text


def test_override_embed_has_dice_outcome_limit_dots_and_link(
    exalted, azure, create_webhook, receiver, deliver_webhooks, settings
):
    settings.BRINK_URL = "http://brink.lan"
    exalted.run_action("virtue-roll", azure, virtue="valor", faces={"virtue": [8, 5, 3, 2]})
    create_webhook("discord", url=receiver.url + "?thread_id=7")
    entry = exalted.run_action("override-virtue", azure, faces={"limit": [9, 7, 6, 3, 2, 1]})
    deliver_webhooks()
    (message,) = receiver.received
    (embed,) = message.json["embeds"]
    fields = {field["name"]: field["value"] for field in embed["fields"]}
    assert message.path.endswith("?thread_id=7&wait=true")
    assert message.headers["User-Agent"].startswith("DiscordBot (")
    assert embed["description"] == entry.text
    assert embed["author"]["url"] == f"http://brink.lan/campaigns/{exalted.id}/log/3/"
    assert re.fullmatch(r"\*\*9\*\* \*\*7\*\* 6 3 2 1 → \*\*2\*\* vs \d · \*\*Failure\*\*", embed["fields"][0]["value"])
    assert fields["Azure Sky: Limit"] == "●○○○○○○○○○ 0 → 1"


def test_story_end_embed_has_chain_head(exalted, create_webhook, receiver, deliver_webhooks):
    create_webhook("discord")
    exalted.run_action("end-story")
    deliver_webhooks()
    assert receiver.received[0].json["embeds"][0]["fields"][0]["value"] == f"`1:{exalted.campaign.head_hash}`"


def test_user_text_cannot_mention_or_inject_markup(exalted, create_webhook, receiver, deliver_webhooks):
    character = exalted.create_character("@everyone **A")
    create_webhook("discord")
    exalted.run_action("roll", character, dice=1, note="<@1>\n# [x](https://x.example)")
    deliver_webhooks()
    payload = receiver.received[0].json
    summary, note = payload["embeds"][0]["description"].split("\n")
    assert payload["allowed_mentions"] == {"parse": []}
    assert summary.startswith(r"\@everyone \*\*A")
    assert note == r"> \<\@1> # \[x\](https\://x.example)"


@pytest.mark.parametrize(
    ("text", "expected"), [("# big", r"\# big"), ("- a", r"\- a"), ("1. a", r"1\. a"), ("a\u202eb", "ab")]
)
def test_headings_lists_and_bidi_controls_are_neutralized(text, expected):
    assert escape_text(text, 100) == expected


@given(st.text("\\*_`|~ a\n"), st.integers(2, 12))
def test_truncation_leaves_no_unescaped_markup(text, max_length):
    escaped = escape_text(text, max_length)
    assert len(escaped) <= max_length
    assert set(re.sub(r"\\[\\*_`|~]", "", escaped)) <= set(" a…")


def test_largest_entry_fits_discord_limits(exalted, create_webhook, receiver, deliver_webhooks):
    circle = [exalted.create_character(f"{number}" + "🎲*" * 49) for number in range(30)]
    create_webhook("discord")
    exalted.run_action("roll-circle", characters=circle, dice=100, note="_" * 2_000, audience="table")
    deliver_webhooks()
    (embed,) = receiver.received[0].json["embeds"]

    def get_utf16_length(text):
        return len(text.encode("utf-16-le")) // 2

    texts = [embed["description"], embed["author"]["name"], embed["footer"]["text"]]
    texts += [field[part] for field in embed["fields"] for part in ("name", "value")]
    assert sum(map(get_utf16_length, texts)) <= 6_000
    assert get_utf16_length(embed["description"]) <= 4_096
    assert all(
        get_utf16_length(field["name"]) <= 256 and get_utf16_length(field["value"]) <= 1_024
        for field in embed["fields"]
    )
    assert embed["footer"]["text"].endswith(f"{30 - len(embed['fields'])} more in Brink")


def test_ping_is_sent_once_without_pending_item_details(exalted, azure, create_webhook, receiver, deliver_webhooks):
    create_webhook("discord", events=["needs"], mention="123456789012345678")
    exalted.create_character("Spy", npc=True, hidden=True, limit=10)
    deliver_webhooks()
    assert receiver.received == []
    exalted.run_action("claim-reduction", azure, actor=exalted.ana, deed="A secret deed", points=1, audience="private")
    deliver_webhooks()
    exalted.run_action("end-scene")
    deliver_webhooks()
    assert [message.json for message in receiver.received] == [
        {
            "content": "<@123456789012345678> Something needs the Storyteller in The Long Noon.",
            "allowed_mentions": {"parse": [], "users": ["123456789012345678"]},
        }
    ]
