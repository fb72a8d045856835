import pytest

from integrations.discord.commands import run_command
from integrations.discord.interactions import FacesPrompt
from integrations.discord.models import WebhookChannel
from integrations.discord.webhook_channels import get_unchecked_webhooks, save_webhook_channel
from integrations.webhooks.queue import enqueue_next_batch, requeue_deliveries
from integrations.webhooks.services import create_webhook
from rules.registry import GAMES
from tests.discord.client import DiscordClient, get_reply_text
from tests.support.secret_markers import SecretMarkerCampaign


@pytest.fixture
def compulsion(discord, exalted, monkeypatch):
    """The reply to Ana's Valor roll, on which every die shows 9."""
    monkeypatch.setattr("secrets.randbelow", lambda sides: 8)
    return discord.send_command(exalted.ana, "virtue", virtue="valor")


@pytest.mark.parametrize(
    ("line", "expected_action", "expected_sides"),
    [
        ("dex+melee diff 3 # a parry", "roll", 10),
        ("7d10+2", "roll", 10),
        ("d10", "roll-expression", 10),
        ("1d100 # weather", "roll-expression", 100),
        ("3D6 + 2", "roll-expression", 6),
    ],
)
def test_roll_runs_the_action_for_its_notation(discord, exalted, line, expected_action, expected_sides):
    reply = discord.send_command(exalted.ana, "roll", dice=line)
    payload = exalted.get_log_payloads()[-1]
    assert (payload.action, payload.actor, payload.rolls[0].sides) == (expected_action, "ana", expected_sides)
    assert not reply.is_ephemeral


def test_skill_roll_takes_dice_modifier_and_dl(legends):
    legends.create_character("Kestrel", skills={"poise": 3})
    discord = DiscordClient(legends)
    discord.send_command(legends.ana, "roll", dice="Poise +1d +2 DL 8 # the bridge", faces="1 2 3 6")
    payload = legends.get_log_payloads()[-1]
    assert (payload.rolls[0].result, payload.rolls[0].outcome, payload.note) == (8, "success", "the bridge")
    assert discord.get_completions(legends.ana, "roll", "dice", dice="")[0] == "poise"
    assert "Poise 3" in get_reply_text(discord.send_command(legends.ana, "sheet"))
    assert "neither a Skill roll" in discord.send_command(legends.ana, "roll", dice="dex").content
    assert "has no /virtue" in discord.send_command(legends.ana, "virtue", virtue="valor").content


@pytest.mark.parametrize(
    ("username", "name", "options", "expected_message"),
    [
        ("olga", "roll", {"dice": "5"}, "not linked"),
        ("sam", "roll", {"dice": "5"}, "only watch"),
        ("ben", "roll", {"dice": "5"}, "You play no character"),
        ("ben", "roll", {"dice": "5", "character": "azure sky"}, "not your character"),
        ("ana", "roll", {"dice": "5", "channel_id": "2"}, "not bound"),
        ("ana", "roll", {"dice": "1d0"}, "sides, not 0"),
        ("ana", "roll", {"dice": "9999d6"}, "9,999 dice"),
        ("ana", "roll", {"dice": "3", "faces": "9 9"}, "3"),
        ("ana", "roll", {"dice": "1", "faces": "nine"}, "number"),
        ("ana", "say", {"text": " "}, "Text"),
        ("ana", "say", {"text": "Hush", "to": "olga"}, "No member"),
        ("ana", "say", {"text": "Hush", "to": " "}, "No member"),
        ("ana", "say", {"text": "Dusk", "character": "narrator"}, "Only the Storyteller"),
    ],
)
def test_refusal_is_ephemeral_and_changes_nothing(discord, exalted, username, name, options, expected_message):
    head = exalted.campaign.head
    reply = discord.send_command(getattr(exalted, username), name, **options)
    assert expected_message in reply.content
    assert (reply.is_ephemeral, exalted.campaign.head) == (True, head)


def test_repeated_interaction_rolls_once(discord, exalted):
    interaction = discord.build_interaction(exalted.ana, "roll", dice="20")
    first_reply, head = run_command(interaction), exalted.campaign.head
    assert (run_command(interaction), exalted.campaign.head) == (first_reply, head)


def test_several_characters_require_a_choice_except_on_their_turn(discord, exalted):
    jade = exalted.create_character("Jade")
    assert "any of 2 characters" in discord.send_command(exalted.ana, "roll", dice="5").content
    exalted.run_action("set-turn-order", characters=[jade])
    assert "Jade rolls" in get_reply_text(discord.send_command(exalted.ana, "roll", dice="5"))


def test_private_and_blind_entries_are_ephemeral(discord, exalted, azure):
    exalted.create_character("Thug", npc=True)
    exalted.run_action("save-roll", azure, actor=exalted.ana, name="Sneak", dice=4, roll_audience="private")
    blind_reply = discord.send_command(exalted.ana, "roll", dice="5", audience="blind")
    assert "only the Storyteller sees it" in get_reply_text(blind_reply)
    assert blind_reply.embed["fields"] == []
    replies = [
        blind_reply,
        discord.send_command(exalted.ana, "roll", dice="d20", audience="private"),
        discord.send_command(exalted.ana, "roll", dice="sneak"),
        discord.send_command(exalted.gwen, "roll", dice="5", character="Thug"),
        discord.send_command(exalted.ana, "say", text="Hush", to="Ben"),
        discord.send_command(exalted.ana, "sheet"),
    ]
    assert all(reply.embed and reply.is_ephemeral for reply in replies)


def test_public_reply_to_a_game_master_is_filtered_as_for_a_spectator(discord, exalted):
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    reply = discord.send_command(exalted.gwen, "virtue", virtue="valor", character=spy, audience="table", faces="9")
    text = get_reply_text(reply)
    assert (reply.is_ephemeral, "Someone" in text, "Spy" in text, spy in text) == (False, True, False, False)


@pytest.mark.parametrize("system", GAMES)
def test_sheets_and_completions_contain_no_secrets(db, monkeypatch, system):
    game = SecretMarkerCampaign(system, 0, monkeypatch)
    discord = DiscordClient(game)
    texts = []
    for person in (game.ben, game.sam):
        for character in (game.azure, game.jade, game.thug, game.spy):
            texts.append(get_reply_text(discord.send_command(person, "sheet", character=character)))
            for option_name in ("dice", "character", "to", "campaign"):
                options = {"character": character, option_name: ""}
                texts += discord.get_completions(person, "sheet", option_name, **options)
    assert "Azure" in " ".join(texts)
    assert {marker for marker in game.markers if marker in " ".join(texts).lower()} == set()


def test_say_posts_text_that_mentions_nobody(discord, exalted):
    reply = discord.send_command(exalted.ana, "say", text="Rise, @everyone and <@1>!", character="Azure Sky")
    assert reply.embed["description"] == r"Azure Sky: Rise, \@everyone and \<\@1>!"
    assert not reply.is_ephemeral


@pytest.mark.parametrize(("username", "is_allowed"), [("ana", True), ("gwen", True), ("ben", False), ("sam", False)])
def test_only_the_player_or_a_game_master_can_press_a_button(discord, exalted, azure, compulsion, username, is_allowed):
    assert list(compulsion.buttons.values()) == ["Give in", "Override"]
    reply = discord.press_button(getattr(exalted, username), compulsion, "Override")
    assert (reply.is_ephemeral, reply.buttons) == (not is_allowed, {})
    assert exalted.get_sheet(azure).temporary_willpower == 6 - is_allowed


def test_old_button_does_not_answer_a_later_compulsion(discord, exalted, azure, compulsion):
    discord.press_button(exalted.ana, compulsion, "Give in")
    assert "No Virtue compels" in discord.press_button(exalted.ana, compulsion, "Override").content
    discord.send_command(exalted.ana, "virtue", virtue="compassion")
    refusal = discord.press_button(exalted.ana, compulsion, "Override")
    assert "nothing was done" in refusal.content
    assert "gives in to Compassion" in get_reply_text(discord.press_button(exalted.ana, refusal, "Give in"))


def test_button_is_refused_after_the_channel_moves_to_another_campaign(discord, exalted, compulsion, legends):
    discord.send_command(exalted.gwen, "unbind")
    discord.send_command(exalted.gwen, "bind", campaign=legends.id)
    assert "no longer bound" in discord.press_button(exalted.ana, compulsion, "Give in").content


def test_private_compulsion_is_answered_privately_with_real_dice(discord, exalted, azure):
    compulsion = discord.send_command(exalted.ana, "virtue", virtue="valor", faces="9 9 9 9", audience="private")
    assert isinstance(discord.press_button(exalted.ana, compulsion, "Override"), FacesPrompt)
    assert "6" in discord.press_button(exalted.ana, compulsion, "Override", faces="9").content
    reply = discord.press_button(exalted.ana, compulsion, "Override", faces="9 7 6 3 2 1")
    assert (compulsion.is_ephemeral, reply.is_ephemeral, exalted.get_sheet(azure).limit) == (True, True, 1)


def test_completion_respects_discord_limits(discord, exalted):
    assert len(discord.get_completions(exalted.ana, "roll", "dice", dice="")) == 25
    assert discord.get_completions(exalted.ana, "roll", "dice", dice="1+" * 60) == []
    assert discord.get_completions(exalted.gwen, "say", "character", character="") == ["Narrator", "Azure Sky"]
    assert discord.get_completions(exalted.olga, "roll", "character", character="") == []


@pytest.mark.parametrize(("query", "expected_count"), [("", 0), ("?thread_id=9", 1)])
def test_webhook_skips_only_replies_in_its_own_channel(discord, exalted, query, expected_count):
    data = {"kind": "discord", "url": f"https://discord.com/api/webhooks/7/secret{query}"}
    webhook = create_webhook(exalted.get_member(exalted.gwen), data, "https://brink.example/")
    save_webhook_channel(*get_unchecked_webhooks(), "1")
    reply = discord.send_command(exalted.ana, "roll", dice="5")
    webhook.campaign.refresh_from_db()
    enqueue_next_batch(webhook)
    assert webhook.deliveries.filter(state="waiting").count() == expected_count
    requeue_deliveries(reply.delivery_ids)
    assert webhook.deliveries.filter(state="waiting").count() == 1


def test_token_of_another_service_is_not_sent_to_discord(exalted):
    data = {"kind": "discord", "url": "https://notdiscord.com/api/webhooks/7/secret"}
    create_webhook(exalted.get_member(exalted.gwen), data, "https://brink.example/")
    assert (get_unchecked_webhooks(), WebhookChannel.objects.count()) == ([], 0)
