from playwright.sync_api import expect

from tests.webhooks.mock_server import run_mock_webhook_server


def test_api_docs_send_requests_with_session_authentication(server, laptop):
    account = server.get_account("tinkerer")
    page = laptop(account, "/api/v1/docs/#/Campaigns/create_campaign")
    page.get_by_role("button", name="Execute").click(timeout=60_000)
    expect(page.locator(".live-responses-table")).to_contain_text('"role": "game_master"')
    assert [row["name"] for row in server.create_api_client(account).get("campaigns/").json()["results"]] == [
        "The Long Noon"
    ]


def test_game_master_creates_tests_and_deletes_webhook(new_server, laptop):
    server = new_server(BRINK_WEBHOOK_HOSTS="127.0.0.1").start()
    gwen = server.get_account("gwen")
    campaign = (
        server.create_api_client(gwen).post("campaigns/", json={"name": "Hooks", "system": "exalted"}).json()["id"]
    )
    page = laptop(gwen, f"/campaigns/{campaign}/webhooks/", server=server)
    with run_mock_webhook_server() as webhook_server:
        page.get_by_label("Webhook URL").fill(webhook_server.url)
        page.get_by_label("Discord user ID").fill("gwen")
        page.get_by_role("button", name="Add channel").click()
        expect(page.get_by_role("alert")).to_contain_text("not the user's name")
        page.get_by_label("Discord user ID").fill("")
        page.get_by_role("button", name="Add channel").click()

        card = page.get_by_role("region", name="Discord")
        card.get_by_role("button", name="Send a test").click()
        card.get_by_role("button", name="Resend").click()
        expect(card.get_by_text("Delivered")).to_have_count(2)
        assert [message.json["embeds"][0]["description"][:14] for message in webhook_server.received] == [
            "This is a test"
        ] * 2

    card.get_by_text("Change what it sends").click()
    card.get_by_label("Rolls", exact=True).uncheck()
    card.get_by_role("button", name="Save").click()
    card.get_by_role("button", name="Pause").click()
    expect(card).to_contain_text("Paused by gwen")
    (webhook,) = server.create_api_client(gwen).get(f"campaigns/{campaign}/webhooks/").json()["results"]
    assert (webhook["events"], webhook["enabled"]) == (["moments", "changes"], False)
    page.once("dialog", lambda dialog: dialog.accept())
    card.get_by_role("button", name="Delete").click()
    expect(card).to_have_count(0)
