import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from accounts.models import UserSession
from api.views import stream
from api.views.stream import EntryFeed


def parse_event_ids(events):
    return [int(number) for number in re.findall(r"^id: (\d+)$", events, re.MULTILINE)]


def read_initial_events(user, path, **headers):
    return user.api_client.get(path, headers=headers).getvalue().decode()


def test_stream_starts_at_head_or_after_last_event_id(exalted, azure, campaign_url):
    exalted.run_action("roll", azure, dice=2, audience="blind")
    exalted.run_action("end-scene")
    assert parse_event_ids(read_initial_events(exalted.sam, campaign_url + "stream/")) == []
    assert parse_event_ids(read_initial_events(exalted.sam, campaign_url + "stream/?after=0")) == [1, 3]
    assert parse_event_ids(read_initial_events(exalted.gwen, campaign_url + "stream/?after=0", last_event_id="1")) == [
        2,
        3,
    ]


def test_cursor_beyond_head_sends_reset_event(exalted, azure, campaign_url):
    assert 'event: reset\nid: 1\ndata: {"head": 1}\n\n' in read_initial_events(
        exalted.ana, campaign_url + "stream/", last_event_id="9"
    )


def test_backlog_is_sent_in_batches(exalted, monkeypatch):
    monkeypatch.setattr(stream, "ENTRY_BATCH_SIZE", 2)
    for _ in range(3):
        exalted.run_action("end-scene")
    feed = EntryFeed(exalted.get_member(exalted.ana), exalted.ana.client.session.session_key, 0)
    assert [(parse_event_ids(feed.read()), feed.has_more) for _ in range(3)] == [
        ([1, 2], True),
        ([3], False),
        ([], False),
    ]


@pytest.mark.parametrize("revoked", ["token", "session", "membership"])
def test_feed_ends_when_token_session_or_membership_is_revoked(exalted, campaign_url, revoked):
    member = exalted.get_member(exalted.ana)
    session_key = exalted.ana.client.session.session_key
    if revoked == "token":
        member.token = member.user.tokens.create(name="bot", digest="d")
    feed = EntryFeed(member, session_key, 0)
    assert feed.read() == ""
    {
        "token": member.user.tokens.all().delete,
        "session": UserSession.objects.all().delete,
        "membership": lambda: exalted.gwen.api_client.delete(campaign_url + "members/2/"),
    }[revoked]()
    assert feed.read() is None


def test_open_stream_sends_each_entry_once_and_closes_on_member_removal(server):
    gwen, ana = (server.create_api_client(server.get_account(name)) for name in ("gwen", "ana"))
    campaign_url = f"campaigns/{gwen.post('campaigns/', json={'name': 'Live', 'system': 'exalted'}).json()['id']}/"
    ana.post(f"invites/{gwen.post(campaign_url + 'invites/').json()['code']}/accept/")

    def post_roll(_):
        return gwen.post(
            campaign_url + "actions/roll-dice/", json={"dice": 20}, headers={"Idempotency-Key": campaign_url}
        ).json()

    with ana.stream("GET", campaign_url + "stream/") as events, ThreadPoolExecutor(8) as pool:
        entries = (json.loads(line[6:]) for line in events.iter_lines() if line.startswith("data: "))
        assert list(pool.map(post_roll, range(8))) == [next(entries)] * 8
        gwen.post(campaign_url + "actions/end-scene/")
        assert (next(entries)["number"], gwen.get(campaign_url).json()["head"]) == (3, 3)
        gwen.delete(campaign_url + "members/2/")
        assert list(entries) == []
