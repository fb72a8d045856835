def test_changes_to_settings_and_roles_are_delivered(exalted, campaign_url, create_webhook, receiver, deliver_webhooks):
    create_webhook()
    exalted.gwen.api_client.patch(campaign_url, {"name": "Dusk"})
    exalted.gwen.api_client.patch(campaign_url + "members/2/", {"role": "spectator"})
    deliver_webhooks()
    assert receiver.get_entry_numbers() == [1, 2]
