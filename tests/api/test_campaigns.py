import pytest

from campaigns.models import Campaign, Invite


def test_new_campaign_starts_at_first_story_and_scene(exalted):
    body = {"name": "Shards", "system": "rising_legends", "realistic_rules": ["momentum"]}
    response = exalted.gwen.api_client.post("/api/v1/campaigns/", body)
    assert response.status_code == 201
    campaign = exalted.gwen.api_client.get(f"/api/v1/campaigns/{response.json()['id']}/").json()
    expected = body | {"players_type_dice": False, "story": 1, "scene": 1, "day": 0, "role": "game_master"}
    assert expected.items() <= campaign.items()


def test_exalted_accepts_only_empty_realistic_rules(exalted):
    body = {"name": "Noon", "system": "exalted", "realistic_rules": []}
    assert exalted.gwen.api_client.post("/api/v1/campaigns/", body).json()["realistic_rules"] == []
    assert exalted.gwen.api_client.post("/api/v1/campaigns/", body | {"realistic_rules": ["sanity"]}).status_code == 400


def test_campaign_patch_accepts_get_response_body(exalted, campaign_url):
    campaign = exalted.gwen.api_client.get(campaign_url).json() | {"name": "Dusk"}
    updated_campaign = exalted.gwen.api_client.patch(campaign_url, campaign).json()
    assert updated_campaign == campaign | {"head": 1, "head_hash": exalted.campaign.head_hash}


def test_only_actions_change_the_day(exalted, campaign_url):
    assert exalted.gwen.api_client.patch(campaign_url, {"day": 3}).status_code == 400
    exalted.gwen.api_client.post(campaign_url + "actions/advance-time/", {"days": 3})
    assert exalted.sam.api_client.get(campaign_url).json()["day"] == 3


def test_realistic_rules_lock_at_the_first_roll(legends):
    path = f"/api/v1/campaigns/{legends.id}/"
    assert legends.gwen.api_client.patch(path, {"realistic_rules": ["sanity"]}).json()["realistic_rules"] == ["sanity"]
    legends.run_action("skill-roll", legends.create_character("Kell"), skill="poise")
    assert legends.gwen.api_client.patch(path, {"realistic_rules": []}).status_code == 409


def test_archived_campaign_is_readable_and_rejects_actions(exalted, campaign_url):
    assert exalted.gwen.api_client.patch(campaign_url, {"archived": True}).json()["archived"]
    assert exalted.gwen.api_client.post(campaign_url + "actions/end-scene/").json()["code"] == "archived"
    assert exalted.ana.api_client.get(campaign_url + "log/").status_code == 200


def test_campaign_deletion_requires_game_master_and_name(exalted, azure, campaign_url):
    assert exalted.ana.api_client.delete(campaign_url + "?name=The Long Noon").status_code == 403
    assert exalted.gwen.api_client.delete(campaign_url + "?name=Other").status_code == 400
    assert exalted.gwen.api_client.delete(campaign_url + "?name=The Long Noon").status_code == 204
    assert not Campaign.objects.exists()


def test_invite_adds_members_until_revoked(exalted, campaign_url):
    invite = exalted.gwen.api_client.post(campaign_url + "invites/", {"role": "spectator"}).json()
    accept_url = f"/api/v1/invites/{invite['code']}/accept/"
    assert invite["url"] == f"http://testserver/join/{invite['code']}/"
    assert exalted.olga.api_client.post(accept_url).json()["role"] == "spectator"
    assert exalted.gwen.api_client.get(campaign_url + "invites/").json()["results"] == [invite | {"uses": 1}]
    assert exalted.gwen.api_client.delete(f"{campaign_url}invites/{invite['id']}/").status_code == 204
    assert exalted.olga.api_client.post(accept_url).status_code == 404


def test_game_master_can_update_remove_and_readmit_member(exalted, campaign_url):
    member_url = f"{campaign_url}members/{exalted.get_member(exalted.ben).number}/"
    assert exalted.gwen.api_client.patch(member_url, {"role": "spectator"}).json()["role"] == "spectator"
    assert exalted.ana.api_client.delete(member_url).status_code == 403
    assert exalted.gwen.api_client.delete(member_url).status_code == 204
    assert exalted.ben.api_client.get(campaign_url).status_code == 404
    assert [member["name"] for member in exalted.ana.api_client.get(campaign_url + "members/").json()["results"]] == [
        "gwen",
        "ana",
        "sam",
    ]
    assert exalted.gwen.api_client.post(member_url + "readmit/").json()["removed"] is False
    assert exalted.ben.api_client.delete(member_url).status_code == 204


@pytest.mark.parametrize(
    ("path", "body", "model"),
    [("/api/v1/campaigns/", {"name": "Twice", "system": "exalted"}, Campaign), ("{}invites/", {}, Invite)],
)
def test_repeated_idempotency_key_creates_one_resource(exalted, campaign_url, path, body, model):
    initial_count = model.objects.count()
    first, second = (
        exalted.gwen.api_client.post(path.format(campaign_url), body, headers={"Idempotency-Key": "k"})
        for _ in range(2)
    )
    assert (second.status_code, second.json()) == (201, first.json())
    assert model.objects.count() == initial_count + 1
