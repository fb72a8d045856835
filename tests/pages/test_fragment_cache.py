"""A cache key that omits a dependency shows as a difference between a cached and an uncached page."""

import re
from itertools import count

import pytest
from django.test import Client

from play.actions import get_actions
from play.demo import get_or_create_demo
from rules.registry import GAMES
from tests.support.random_actions import RandomActionGenerator

# CSRF tokens and fragment markers differ between two renders by design.
VARYING_PATTERN = re.compile(r"[0-9a-zA-Z]{64}|<!--[\[\]]\w*-->")


def get_page(client, url):
    response = client.get(url)
    assert response.status_code == 200, url
    return VARYING_PATTERN.sub("", response.text).splitlines()


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("system", GAMES)
def test_cached_pages_equal_uncached_pages_during_random_play(db, system, monkeypatch):
    campaign_id = get_or_create_demo()["Player"].memberships.get(campaign__system=system).campaign_id
    generator = RandomActionGenerator(campaign_id, system, monkeypatch)
    player = generator.get_member("player")
    character_url = player.campaign.characters.filter(player=player.number).earliest("number").get_absolute_url()
    pages = []
    for member in (generator.get_member(), player):
        client = Client()
        client.force_login(member.user)
        pages += [(client, player.campaign.get_absolute_url()), (client, character_url)]
    names = list(get_actions(GAMES[system]))
    unique_digests = map(str, count())

    for name in generator.random.sample(names, len(names)):
        if not generator.try_action(name):
            continue
        cached = [get_page(*page) for page in pages]
        index = generator.random.randrange(len(pages))
        with monkeypatch.context() as patch:
            patch.setattr("pages.fragment_cache._hash_key", lambda key: system + next(unique_digests))
            assert cached[index] == get_page(*pages[index]), f"{pages[index][1]} after {name}"
