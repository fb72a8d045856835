"""A player who is made a spectator stays their characters' `player`, but loses a player's read access."""

import pytest

from tests.support.auth import post_member_action

SECRET = "xyzzy"


@pytest.mark.parametrize(
    "path",
    [
        "/campaigns/{campaign}/",
        "/campaigns/{campaign}/log/",
        "/campaigns/{campaign}/log/news/",
        "/campaigns/{campaign}/log/export/",
        "/characters/{character}/",
        "/characters/{character}/notes/",
        "/characters/{character}/export/",
        "/api/v1/campaigns/{campaign}/log/",
        "/api/v1/campaigns/{campaign}/log/?q=xyz",
        "/api/v1/characters/{character}/",
        "/api/v1/characters/{character}/notes/private/",
    ],
)
def test_private_entries_claims_and_notes_follow_current_role(exalted, azure, path):
    exalted.run_action("adjust", azure, field="limit", by=3)
    exalted.run_action("roll", azure, dice=3, audience="private", note=SECRET)
    exalted.run_action("claim-reduction", azure, actor=exalted.ana, deed=SECRET, points=1, audience="private")
    exalted.gwen.client.post(f"/characters/{azure}/notes/private/", {"text": SECRET, "version": 0})

    def can_read_secret():
        return SECRET.encode() in exalted.ana.client.get(path.format(campaign=exalted.id, character=azure)).getvalue()

    assert can_read_secret()
    post_member_action(exalted, exalted.ana, "role", role="spectator")
    assert not can_read_secret()
    post_member_action(exalted, exalted.ana, "role", role="player")
    assert can_read_secret()
