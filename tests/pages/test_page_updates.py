"""A refresh inside an action's response or a stream's event equals the one that the page would fetch."""

import re
import zlib
from base64 import b64decode

import pytest

from pages.fragment_cache import find_fragment_digests
from pages.page_updates import PAGE_SEPARATOR
from pages.views.stream import RevisionFeed


def remove_csrf_tokens(html):
    return re.sub(r"[0-9a-zA-Z]{64}", "", html)


def fetch_refresh(client, url, digests="none"):
    return remove_csrf_tokens(client.get(url, headers={"Brink-Refresh": digests}).text)


def post_roll(client, character_id, page_url, digests="none"):
    headers = {"HX-Request": "true", "Brink-Page": page_url, "Brink-Fragments": digests}
    response = client.post(f"/characters/{character_id}/actions/roll/", {"dice": 3}, headers=headers)
    assert "Brink-Entry" in response
    return remove_csrf_tokens(response.text.partition(PAGE_SEPARATOR)[2])


def open_feed(client, game, page_url):
    feed = RevisionFeed(client.get("/live/", {"campaign": game.id, "page": f"{game.id} {page_url}"}).wsgi_request)
    assert read_page_updates(feed) == []
    return feed


def read_page_updates(feed):
    contents = re.findall(r"event: page\ndata: (\S+)", feed.read())
    return [remove_csrf_tokens(zlib.decompress(b64decode(content)).decode()) for content in contents]


def test_action_response_has_refresh_without_listed_fragments(exalted):
    hero = exalted.create_character("Hero")
    url = f"/characters/{hero}/"
    digests = " ".join(find_fragment_digests(exalted.ana.client.get(url).text))
    page_update = post_roll(exalted.ana.client, hero, url, digests)
    assert page_update == fetch_refresh(exalted.ana.client, url, digests)
    assert re.findall(r'id="entry-(\d+)"', page_update) == [str(exalted.campaign.head)]


@pytest.mark.parametrize("url", ["/characters/{spy}/", "/campaigns/{campaign}/log/charts/", "/accounts/", "é?é", "//["])
def test_action_succeeds_without_refresh_of_hidden_or_other_page(exalted, url):
    spy = exalted.create_character("Spy", npc=True, hidden=True)
    hero = exalted.create_character("Hero")
    assert post_roll(exalted.ana.client, hero, url.format(spy=spy, campaign=exalted.id)) == ""


def test_stream_sends_filtered_refresh_and_each_fragment_once(exalted):
    url = f"/campaigns/{exalted.id}/"
    feed = open_feed(exalted.ana.client, exalted, url)
    hero = exalted.create_character("Hero")
    exalted.create_character("Spy", npc=True, hidden=True)
    (first_update,) = read_page_updates(feed)
    assert first_update == fetch_refresh(exalted.ana.client, url)
    assert "Hero" in first_update
    assert "Spy" not in first_update
    exalted.run_action("roll", hero, dice=3)
    (second_update,) = read_page_updates(feed)
    assert re.findall(r'id="entry-(\d+)"', second_update) == [str(exalted.campaign.head)]


def test_stream_sends_no_refresh_after_logout(exalted):
    feed = open_feed(exalted.ana.client, exalted, f"/campaigns/{exalted.id}/")
    exalted.ana.client.logout()
    exalted.create_character("Spy", npc=True)
    assert read_page_updates(feed) == []
