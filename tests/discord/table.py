"""Steps that set a table up on a running server, shared by the end-to-end tests and the benchmark."""

import re


def create_page_client(server, account):
    csrf_token = "b" * 32
    cookies = {"sessionid": account.session, "csrftoken": csrf_token}
    return server.create_client(cookies=cookies, headers={"X-CSRFToken": csrf_token})


def link_account(discord, page_client, user_id):
    """Get a code from the account page, and send it with /link."""
    code = re.search(r'id="copyable" value="(\w+)"', page_client.post("/accounts/discord/").text)[1]
    assert "You are linked" in discord.send_command(user_id, "link", code=code).wait_for_message()["content"]
