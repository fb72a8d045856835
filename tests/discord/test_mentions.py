import pytest

from integrations.discord.mentions import get_mention_batches, save_cursor


def collect_mentions():
    """Return (channel id, content) for each new mention."""
    batches = get_mention_batches()
    for batch in batches:
        save_cursor(batch)
    return [(mention.channel_id, mention.content) for batch in batches for mention in batch.mentions]


@pytest.fixture
def ana_mention(discord, exalted):
    exalted.ana.client.post("/accounts/discord/change/", {"mentions_enabled": "on"})
    assert collect_mentions() == []
    return f"<@{exalted.ana.user.pk}>"


def test_mentions_are_off_by_default(discord, exalted, azure):
    exalted.run_action("ask-virtue-roll", azure, virtue="valor")
    assert collect_mentions() == []


def test_player_is_mentioned_once_for_each_turn(ana_mention, exalted, azure):
    exalted.run_action("set-turn-order", characters=[azure, exalted.create_character("Thug", npc=True)])
    for _ in range(2):
        assert collect_mentions() == [("1", f"{ana_mention} It is Azure Sky's turn.")]
        exalted.run_action("roll", azure, dice=3)
        assert collect_mentions() == []
        exalted.run_action("next-turn")
        exalted.run_action("next-turn")


def test_public_prompt_goes_to_the_channel(ana_mention, exalted, azure):
    exalted.run_action("ask-virtue-roll", azure, virtue="valor")
    assert collect_mentions() == [("1", f"{ana_mention} Something waits on you for Azure Sky.")]


def test_private_prompt_goes_to_a_direct_message(ana_mention, exalted, azure):
    exalted.run_action("ask-virtue-roll", azure, virtue="valor", audience="private")
    assert collect_mentions() == [(None, f"{ana_mention} The Long Noon: Azure Sky is asked to roll Valor.")]


def test_own_action_causes_no_mention(ana_mention, discord, exalted):
    discord.send_command(exalted.ana, "virtue", virtue="valor", faces="9 9 9 9")
    assert collect_mentions() == []


def test_mentions_can_be_turned_off(ana_mention, exalted, azure):
    exalted.ana.client.post("/accounts/discord/change/")
    exalted.run_action("ask-virtue-roll", azure, virtue="valor")
    assert collect_mentions() == []
