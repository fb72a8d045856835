import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.models import Member
from journal.wiki.merge import merge_texts
from tests.support.wiki import WikiClient

LINES = "one\ntwo\nthree\nfour\nfive"


def test_default_audience_depends_on_role(gwen, ana, ben):
    secret = gwen.create_page("Ambush")
    public = ana.create_page("Rumours")
    assert (secret["audience"], secret["version"], public["audience"]) == ("game_master", 1, "table")
    assert ben.api.get(ben.get_url(secret)).status_code == 404
    assert [page["title"] for page in ben.list_pages()] == ["Rumours"]


def test_chosen_readers_and_private_pages(gwen, ana, ben):
    letter = gwen.create_page("Letter", audience="chosen", readers=[ana.number])
    diary = ana.create_page("Diary", audience="game_master")
    assert len(ana.list_pages()) == len(gwen.list_pages()) == 2
    assert ben.list_pages() == []
    assert ana.get_page(letter)["readers"] == []
    assert "no member 99" in gwen.update_page(letter, 400, readers=[99])["detail"]
    gwen.update_page(letter, audience="game_master")
    assert [page["id"] for page in ana.list_pages()] == [diary["id"]]


def test_demoted_game_master_loses_their_pages(exalted, gwen):
    gwen.create_page("Ambush")
    Member.objects.filter(user=exalted.gwen.user).update(role="player")
    assert gwen.list_pages() == []


def test_write_permissions(exalted, gwen, ana, ben):
    handout = gwen.create_page("Handout", audience="table")
    rumours = ana.create_page("Rumours")
    ana.update_page(handout, 403, text="Forged")
    ben.update_page(rumours, text="More")
    ben.update_page(rumours, 403, audience="game_master")
    ben.update_page(rumours, 403, secret_text="Mine")
    assert ben.api.delete(ben.get_url(rumours)).status_code == 403
    assert "Others have written" in ana.api.delete(ana.get_url(rumours)).json()["detail"]
    assert WikiClient(exalted, exalted.sam).api.post(gwen.url, {"title": "Mine"}).status_code == 403
    assert gwen.api.delete(gwen.get_url(rumours)).status_code == 204
    gwen.api.patch(f"/api/v1{gwen.campaign_path}", {"archived": True})
    assert gwen.update_page(handout, 409, text="Late")["code"] == "archived"


def test_player_edit_and_restore_keep_secret_part(gwen, ana):
    page = gwen.create_page("Inn", "Warm", secret_text="A trap", audience="table", players_can_edit=True)
    ana.update_page(page, **ana.get_page(page) | {"text": "Cosy"})
    gwen.update_page(page, secret_text="Two traps")
    restored = ana.api.post(ana.get_url(page, "versions/1/restore/")).json()
    assert (restored["text"], restored["secret_text"], restored["version"]) == ("Warm", "", 4)
    assert gwen.get_page(page)["secret_text"] == "Two traps"


def test_player_history_starts_when_page_is_shared(gwen, ana):
    page = gwen.create_page("Duke", "He is the traitor")
    gwen.update_page(page, text="He is kind", audience="table", players_can_edit=True)
    gwen.update_page(page, secret_text="Traitor")
    assert [row["version"] for row in ana.api.get(ana.get_url(page, "versions/")).json()["results"]] == [2]
    assert ana.api.get(ana.get_url(page, "versions/1/")).status_code == 404
    assert gwen.api.get(gwen.get_url(page, "versions/1/")).json()["text"] == "He is the traitor"
    assert ana.api.delete(ana.get_url(page, "versions/")).status_code == 403
    assert gwen.api.delete(gwen.get_url(page, "versions/")).status_code == 204
    assert gwen.api.get(gwen.get_url(page, "versions/1/")).status_code == 404


def test_oldest_revisions_are_deleted(gwen, monkeypatch):
    monkeypatch.setattr("journal.wiki.revisions.MAX_REVISIONS", 2)
    page = gwen.create_page("Inn")
    for text in "abc":
        gwen.update_page(page, text=text)
    assert [row["version"] for row in gwen.api.get(gwen.get_url(page, "versions/")).json()["results"]] == [4, 3]


def test_edits_to_separate_lines_are_merged_and_overlapping_edits_conflict(ana, ben):
    page = ana.create_page("List", LINES)
    ana.update_page(page, version=1, text=LINES.replace("one", "ONE"), tags=["lore"])
    merged = ben.update_page(page, version=1, text=f"{LINES}\nsix", tags=[])
    assert (merged["text"], merged["tags"]) == ("ONE\ntwo\nthree\nfour\nfive\nsix", ["lore"])
    assert ben.update_page(page, 409, version=1, text=LINES.replace("one", "1"))["code"] == "edit_conflict"
    assert ana.get_page(page)["text"] == merged["text"]


@given(st.data())
def test_merge_keeps_both_edits(data):
    base = [f"line {index}" for index in range(6)]

    def draw_edit(name):
        start, end = sorted(data.draw(st.lists(st.integers(0, 6), min_size=2, max_size=2)))
        return [*base[:start], name, *base[end:]]

    first, second = draw_edit("first"), draw_edit("second")
    if merged := merge_texts(*map("\n".join, (base, first, second))):
        assert set(merged.split("\n")) == {"first", "second"} | (set(first) & set(second))


def test_conflict_page_keeps_input_and_takes_untouched_fields_from_current_version(ana, ben):
    page = ana.create_page("List", "one")
    ana.update_page(page, text="Ana's line", title="Tasks")
    response = ben.browser.post(f"{page['url']}edit/", {"title": "List", "text": "Ben's line", "version": 1})
    assert response.status_code == 409
    assert response.context["conflicts"] == [("text", "Ana's line")]
    values = response.context["values"]
    assert (values["title"], values["text"], values["version"]) == ("Tasks", "Ben's line", 2)


def test_tasks_are_checked_from_a_stale_version_unless_their_line_moved(ana, ben):
    page = ana.create_page("Tasks", "- [ ] rope\n- [ ] oil")
    for line in (0, 1):
        assert ben.browser.post(f"{page['url']}task/", {"version": 1, "line": line, "checked": True}).status_code == 204
    assert ana.get_page(page)["text"] == "- [x] rope\n- [x] oil"
    ana.update_page(page, text="- [x] oil")
    assert ben.browser.post(f"{page['url']}task/", {"version": 1, "line": 0}).status_code == 409


def test_duplicate_title_is_rejected_only_among_visible_pages(gwen, ana):
    gwen.create_page("Nexus")
    assert gwen.api.post(gwen.url, {"title": "néxus"}).json()["code"] == "title_taken"
    ana.create_page("Nexus")
    gwen.create_page("Nexus", directory="Old")


@pytest.mark.parametrize(("field", "value"), [("text", "x" * 50_001), ("title", ""), ("tags", ["a"] * 51)])
def test_invalid_content_names_the_field(gwen, field, value):
    response = gwen.api.post(gwen.url, {"title": "Page", field: value})
    assert (response.status_code, list(response.json()["fields"])) == (400, [field])


def test_page_limit(gwen, monkeypatch):
    monkeypatch.setattr("journal.wiki.services.MAX_PAGES", 1)
    gwen.create_page("One")
    assert "at most 1 pages" in gwen.api.post(gwen.url, {"title": "Two"}).json()["detail"]


def test_player_page_limit(ana, ben, monkeypatch):
    monkeypatch.setattr("journal.wiki.services.MAX_PAGES_PER_PLAYER", 1)
    ana.create_page("One")
    ben.create_page("Two")
    assert "A player can create at most 1" in ana.api.post(ana.url, {"title": "Three"}).json()["detail"]


def test_list_page_shows_changes_and_filters(gwen, ana):
    list_url = f"{ana.campaign_path}wiki/"
    page = gwen.create_page("Nexus", directory="Places/Cities")
    assert "Nexus" not in ana.browser.get(list_url).text
    gwen.update_page(page, audience="table")
    ana.browser.post(f"{page['url']}dismiss/")
    assert "Nexus" in ana.browser.get(list_url).text
    assert "?directory=Places%2FCities" in ana.browser.get(list_url, {"directory": "Places"}).text
    assert "Nexus" not in ana.browser.get(list_url, {"tag": "lore"}).text


def test_list_filters_by_tag_and_directory(gwen):
    gwen.create_page("Nexus", directory=" Places / Cities/", tags=["#City", "city"])
    gwen.create_page("Guild", directory="Placeholders")
    assert [(page["directory"], page["tags"]) for page in gwen.list_pages(tag="CITY")] == [("Places/Cities", ["City"])]
    assert [page["title"] for page in gwen.list_pages(directory="Places")] == ["Nexus"]


def test_shown_page_stays_on_screen_until_dismissed(gwen, ana, ben):
    def get_screen(person):
        return person.browser.get(f"{person.campaign_path}wiki/notice/").text

    page = gwen.create_page("Letter", "Come at dusk", secret_text="It is forged")
    gwen.update_page(page, audience="chosen", readers=[ana.number])
    assert "Come at dusk" in get_screen(ana)
    assert "forged" not in get_screen(ana)
    assert "Letter" not in get_screen(ben)
    ana.browser.post(f"{page['url']}dismiss/")
    gwen.update_page(page, audience="table")
    assert ("Letter" in get_screen(ana), "Letter" in get_screen(ben)) == (False, True)
    assert gwen.api.post(gwen.get_url(page, "show/")).status_code == 204
    assert "Letter" in get_screen(ana)
    gwen.update_page(page, audience="game_master")
    assert "Letter" not in get_screen(ana)


def test_player_notes_on_npc_appear_on_its_page(exalted, ana, ben):
    npc = exalted.create_character("Peddler", npc=True)
    page = ana.create_page("Notes on Peddler", "He limps", character=npc)
    assert "He limps" in ben.browser.get(f"/characters/{npc}/mentions/").text
    exalted.run_action("set-hidden", npc, hidden=True)
    assert ben.get_page(page)["character"] is None
    assert ana.api.post(ana.url, {"title": "Spy", "character": npc}).status_code == 404
