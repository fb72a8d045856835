import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.search_text import mark_word_starts, normalize_text, split_words
from tests.support.wiki import WikiClient


def get_kinds(results):
    return [result["kind"] for result in results]


def test_search_covers_every_kind_and_each_url_opens(exalted, gwen):
    npc = exalted.create_character("Sésus Chenow", npc=True, charms={"one": {"name": "Sesus Strike"}})
    gwen.create_page("House", "The **house** of [[Sésus Chenow]].")
    gwen.api.patch(f"/api/v1/characters/{npc}/notes/game_master/", {"text": "Owes SESUS money", "version": 0})
    gwen.api.patch(f"/api/v1{gwen.campaign_path}journal/scene/1/shared/", {"text": "Met Sesus", "version": 0})
    results = gwen.search("ses")
    assert get_kinds(results) == ["character", "wiki", "note", "journal", "sheet", "entry"]
    assert results[1]["excerpt"] == "The house of Sésus Chenow."
    assert {gwen.browser.get(result["url"], follow=True).status_code for result in results} == {200}
    assert "<mark>Sésus</mark>" in gwen.browser.get(f"{gwen.campaign_path}search/?q=ses").text
    assert gwen.search("esus") == []


def test_rising_legends_items_and_abilities_are_found(legends):
    legends.create_character("Maren", items={"long_bow": {}}, abilities={"one": {"name": "Aim", "text": "With a bow"}})
    results = WikiClient(legends, legends.ben).search("bow", kind="sheet")
    assert [result["title"] for result in results] == ["Aim (Maren)", "Long bow (Maren)"]


@pytest.mark.parametrize(
    ("text", "terms"), [("Half-drowned", "drown"), ("(Straße)", "STRASS"), ("東京の港", "港"), ("d’Arc 100%", "arc 10")]
)
def test_word_starts_match_in_pages_and_log(exalted, azure, gwen, text, terms):
    gwen.create_page("Page", text)
    exalted.run_action("roll", azure, dice=1, note=text)
    assert get_kinds(gwen.search(terms)) == ["wiki", "entry"]


@given(st.text("ab _-\n'é東1"))
def test_marked_text_has_exactly_the_word_starts(text):
    marked = mark_word_starts(normalize_text(text))
    assert all(f" {word}" in marked for word in split_words(text))
    assert set(split_words(marked)) == set(split_words(text))


def test_secrets_affect_neither_results_nor_pagination(exalted, gwen, ana):
    gwen.create_page("Inn", "A dragon sign", secret_text="The dragon is Mnemon", audience="table")
    for index in range(3):
        gwen.create_page(f"Dragon {index}")
    exalted.create_character("Dragon Spy", npc=True, hidden=True)
    exalted.create_character("Thug", npc=True, charms={"one": {"name": "Dragon Claw"}})
    body = ana.api.get(f"/api/v1{ana.campaign_path}search/", {"q": "dragon", "limit": 1}).json()
    assert (body["next"], [result["excerpt"] for result in body["results"]]) == (None, ["A dragon sign"])
    assert ana.search("mnemon") == []
    assert get_kinds(gwen.search("sign mnemon")) == ["wiki"]


def test_title_matches_rank_first_and_next_continues(gwen):
    for title, text in (("Nexus", ""), ("Nexus Docks", ""), ("Guild", "In Nexus")):
        gwen.create_page(title, text)
    first = gwen.api.get(f"/api/v1{gwen.campaign_path}search/", {"q": "nex", "limit": 2}).json()
    second = gwen.api.get(first["next"]).json()
    assert [result["title"] for result in first["results"] + second["results"]] == ["Nexus", "Nexus Docks", "Guild"]
    assert second["next"] is None


def test_excerpt_surrounds_match_in_long_text(gwen):
    gwen.create_page("Long", f"{'große Straße ' * 900}the hidden vault {'filler ' * 900}")
    (result,) = gwen.search("vault")
    assert "the hidden vault filler" in result["excerpt"]
    assert len(result["excerpt"]) < 200


def test_picture_is_found_by_its_label_and_not_its_name(gwen):
    gwen.create_page("Page", f"![[{gwen.upload_picture('map.png')['name']}|The harbour]]")
    assert (gwen.search("map"), len(gwen.search("harbour"))) == ([], 1)


def test_edited_and_deleted_text_is_not_found(gwen):
    page = gwen.create_page("Page", "before")
    gwen.update_page(page, text="afterwards")
    assert (gwen.search("before"), len(gwen.search("afterwards"))) == ([], 1)
    gwen.api.delete(gwen.get_url(page))
    assert gwen.search("afterwards") == []


@pytest.mark.parametrize("query", [{"q": " ".join("abcdefghijklmnopqrstu")}, {"q": "a", "kind": "x"}, {"q": "\0"}])
def test_invalid_query_is_rejected(gwen, query):
    assert gwen.api.get(f"/api/v1{gwen.campaign_path}search/", query).status_code == 400
