"""Log entries for changes to settings and members, and concurrent edits of the settings."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from campaigns.models import Member
from core.exceptions import ConflictError
from tests.support.auth import create_invite_path, post_member_action


def get_log(game, campaign_id=None):
    response = game.gwen.api_client.get(f"/api/v1/campaigns/{campaign_id or game.id}/log/?after=0")
    return [(entry["action"], entry["actor"], entry["text"]) for entry in response.json()["results"]]


def patch_settings(game, **settings):
    return game.gwen.api_client.patch(f"/api/v1/campaigns/{game.id}/", settings)


def change_members(game):
    """Make every kind of membership change, each of them twice."""
    for operation, fields in (("role", {"role": "spectator"}), ("remove", {}), ("readmit", {})):
        post_member_action(game, game.ana, operation, **fields)
        post_member_action(game, game.ana, operation, **fields)
    for path in (create_invite_path(game), f"/campaigns/{game.id}/leave/"):
        game.olga.client.post(path)
        game.olga.client.post(path)


@pytest.mark.parametrize(
    ("settings", "expected_text"),
    [
        ({"name": "{Dusk}"}, "The campaign “The Shard Road” is renamed “{Dusk}”."),
        ({"archived": True}, "The campaign is archived."),
        ({"players_type_dice": False}, "The setting “Players type dice” is switched off."),
        ({"realistic_rules": ["keeping_focus"]}, "The setting “Realistic rules” gains keeping focus."),
        (
            {"ties": "defender", "aiming_penalty": 0},
            (
                "The setting “Ties” changes from attacker to defender. "
                "The setting “Aiming penalty” changes from -3 to 0."
            ),
        ),
    ],
)
def test_each_changed_setting_is_logged_once(legends, settings, expected_text):
    assert patch_settings(legends, **settings).json()["head"] == 1
    patch_settings(legends, **settings)
    assert get_log(legends) == [("change-settings", "gwen", expected_text)]


def test_each_membership_change_is_logged_once(exalted):
    change_members(exalted)
    assert get_log(exalted) == [
        ("change-role", "gwen", "ana is now a Spectator, and was a Player."),
        ("remove-member", "gwen", "ana is removed from the campaign."),
        ("readmit-member", "gwen", "ana is re-admitted as a Spectator."),
        ("join-campaign", "olga", "olga joins as a Player."),
        ("leave-campaign", "olga", "olga leaves the campaign."),
    ]
    assert "olga joins as a Player." in exalted.sam.client.get(f"/campaigns/{exalted.id}/log/?q=joins").text


def test_claiming_seat_is_logged(exalted):
    Member.objects.filter(user=exalted.ana.user).update(user=None)
    exalted.olga.client.post(create_invite_path(exalted, seat=2))
    assert get_log(exalted) == [("join-campaign", "olga", "olga joins as a Player, in the seat of ana.")]


def test_rejected_change_is_not_logged(exalted):
    post_member_action(exalted, exalted.gwen, "remove")
    patch_settings(exalted, name="")
    assert exalted.campaign.head == 0


@pytest.mark.django_db(transaction=True)
def test_entries_survive_export_import_and_verification(exalted, azure):
    change_members(exalted)
    patch_settings(exalted, wounds_hinder_virtues=True)
    exalted.run_action("end-scene")
    archive = exalted.gwen.client.get(f"/campaigns/{exalted.id}/export/file/").getvalue()
    response = exalted.gwen.client.post("/api/v1/campaigns/import/", {"file": SimpleUploadedFile("a.zip", archive)})
    assert get_log(exalted, response.json()["id"]) == get_log(exalted)
    call_command("verify")


def test_entry_cannot_be_undone_and_does_not_block_undo_of_earlier_entry(exalted):
    exalted.run_action("end-scene")
    patch_settings(exalted, name="Dusk")
    assert "Undo entry 2" not in exalted.gwen.client.get(f"/campaigns/{exalted.id}/log/").text
    with pytest.raises(ConflictError, match="Change them back in Settings"):
        exalted.run_action("undo", entry=2)
    exalted.run_action("undo", entry=1, with_later=True)
    assert (exalted.campaign.state.scene, exalted.campaign.name) == (1, "Dusk")


def submit_settings_form(game, page, **edits):
    """Submit the form in the response `page`, which was rendered from the default settings."""
    initial_settings = re.search(r'name="initial_settings" value="([^"]+)"', page.text)[1]
    form_data = {"name": "The Shard Road", "players_type_dice": "true", "ties": "attacker", "aiming_penalty": "-3"}
    return game.gwen.client.post(page.request["PATH_INFO"], form_data | edits | {"initial_settings": initial_settings})


def test_settings_form_saves_only_edited_fields(legends):
    page = legends.gwen.client.get(f"/campaigns/{legends.id}/settings/")
    patch_settings(legends, name="Dusk", players_type_dice=False, realistic_rules=["sanity"], ties="defender")
    assert submit_settings_form(legends, page, aiming_penalty="-5", ties="defender").status_code == 302
    campaign = legends.campaign
    assert (campaign.name, campaign.players_type_dice) == ("Dusk", False)
    assert (campaign.options.realistic_rules, campaign.options.aiming_penalty) == (["sanity"], -5)


def test_conflicting_edit_keeps_input_and_is_saved_when_resubmitted(legends):
    page = legends.gwen.client.get(f"/campaigns/{legends.id}/settings/")
    patch_settings(legends, name="Dusk", ties="defender")
    page = submit_settings_form(legends, page, name="Dawn")
    assert (page.status_code, legends.campaign.name) == (409, "Dusk")
    assert "Someone else changed “Name”" in page.text
    assert 'value="Dawn"' in page.text
    submit_settings_form(legends, page, name="Dawn")
    assert (legends.campaign.name, legends.campaign.options.ties) == ("Dawn", "defender")
