from campaigns.services.accounts import set_account_active


def test_webhook_is_disabled_when_its_owner_is_deactivated(
    exalted, campaign_url, create_webhook, receiver, deliver_webhooks
):
    exalted.gwen.api_client.patch(campaign_url + "members/2/", {"role": "game_master"})
    path = create_webhook()
    set_account_active(exalted.gwen.user, is_active=False)
    exalted.run_action("end-scene", actor=exalted.ana)
    deliver_webhooks()
    assert receiver.received == []
    assert "no longer runs" in exalted.ana.api_client.get(path).json()["stopped"]
