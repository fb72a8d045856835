"""Account links, channel bindings, the lease and the status."""

import re
import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.services import reset_password
from campaigns.services.accounts import set_account_active
from integrations.discord.lease import acquire_lease, release_lease, save_status
from integrations.discord.models import AccountLink, BotState, ChannelBinding, LinkCode
from play.services.campaigns import delete_campaign
from tests.support.server import ROOT


def create_code(person):
    return re.search(r'id="copyable" value="(\w+)"', person.client.post("/accounts/discord/").text)[1]


def test_code_works_once(discord, exalted):
    code = create_code(exalted.olga)
    assert "linked to olga" in discord.send_command(exalted.olga, "link", code=code.upper()).content
    assert "wrong, used or expired" in discord.send_command(exalted.ben, "link", code=code).content
    assert "not a member" in discord.send_command(exalted.olga, "sheet").content


def test_expired_and_replaced_codes_are_refused(discord, exalted):
    replaced_code, code = create_code(exalted.olga), create_code(exalted.olga)
    assert "wrong, used or expired" in discord.send_command(exalted.olga, "link", code=replaced_code).content
    LinkCode.objects.update(expires_at=timezone.now())
    assert "wrong, used or expired" in discord.send_command(exalted.olga, "link", code=code).content


def test_discord_account_moves_to_the_latest_brink_account(discord, exalted):
    discord.send_command(exalted.ana, "link", code=create_code(exalted.olga))
    assert AccountLink.objects.get(discord_id=exalted.ana.user.pk).user == exalted.olga.user


@pytest.mark.parametrize(
    "revoke_link",
    [
        lambda discord, person: person.client.post("/accounts/discord/unlink/"),
        lambda discord, person: discord.send_command(person, "unlink"),
        lambda discord, person: reset_password(person.user, "another long password"),
        lambda discord, person: set_account_active(person.user, is_active=False),
    ],
    ids=["page", "command", "password reset", "deactivation"],
)
def test_revoked_link_runs_no_command(discord, exalted, revoke_link):
    revoke_link(discord, exalted.ana)
    assert "not linked" in discord.send_command(exalted.ana, "roll", dice="5").content


def test_only_a_game_master_binds_and_unbinds(discord, exalted, legends):
    assert "Only a campaign's game master" in discord.send_command(exalted.ana, "bind", channel_id="2").content
    assert "Only the Storyteller" in discord.send_command(exalted.ana, "unbind").content
    assert "any of 2 campaigns" in discord.send_command(exalted.gwen, "bind", channel_id="2").content
    assert "another campaign" in discord.send_command(exalted.gwen, "bind", campaign="the shard road").content
    assert "#the-table" in exalted.gwen.client.get(f"/campaigns/{exalted.id}/settings/").text
    assert exalted.ana.client.post(f"/campaigns/{exalted.id}/discord/unbind/", {"channel_id": "1"}).status_code == 403
    exalted.gwen.client.post(f"/campaigns/{legends.id}/discord/unbind/", {"channel_id": "1"})
    assert ChannelBinding.objects.exists()
    exalted.gwen.client.post(f"/campaigns/{exalted.id}/discord/unbind/", {"channel_id": "1"})
    assert not ChannelBinding.objects.exists()


def test_thread_uses_its_parent_binding(discord, exalted):
    assert discord.send_command(exalted.ana, "roll", dice="5", channel_id="9", parent_channel_id="1").embed


def test_deleting_a_campaign_frees_its_channel(discord, exalted):
    delete_campaign(exalted.campaign)
    assert "not bound" in discord.send_command(exalted.ana, "sheet").content


def test_lease_has_one_owner_until_it_expires_or_is_released(db):
    assert [acquire_lease(owner) for owner in ("first", "second", "first")] == [True, False, True]
    BotState.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert [acquire_lease(owner) for owner in ("second", "first")] == [True, False]
    release_lease("first")
    assert not acquire_lease("first")
    release_lease("second")
    assert acquire_lease("first")


def test_settings_show_the_status(exalted, settings):
    def get_html():
        return exalted.gwen.client.get(f"/campaigns/{exalted.id}/settings/").text

    assert "The bot is off" in get_html()
    settings.BRINK_DISCORD_TOKEN = "token"
    assert "No server process" in get_html()
    acquire_lease("first")
    assert "is connecting" in get_html()
    save_status("first", error="Discord is down.")
    assert "Discord is down." in get_html()


def test_library_is_not_loaded_while_the_bot_is_off(tmp_path):
    code = "import sys, brink.asgi, brink.urls; sys.exit('hikari' in sys.modules)"
    environment = {"BRINK_DATA_DIR": str(tmp_path), "DJANGO_SETTINGS_MODULE": "brink.settings"}
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, check=True)
