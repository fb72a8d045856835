import pytest


def rename_character(game, character_id, name):
    game.run_action("edit-character", character_id, version=game.campaign.head, name=name)


def write_note(person, character_id, kind, text):
    response = person.api.patch(f"/api/v1/characters/{character_id}/notes/{kind}/", {"text": text, "version": 0})
    assert response.status_code == 200, response.text


@pytest.mark.parametrize(
    ("link", "label", "fragment"),
    [
        ("[[nexus]]", "nexus", ""),
        ("[[Néxus|the city]]", "the city", ""),
        ("[[Harlot's Legs]]", "Harlot&#x27;s Legs", ""),
        ("[[Places/Nexus#The Docks]]", "Nexus › The Docks", "#section-the-docks"),
        ("|a|\n|-|\n|[[Nexus\\|<b>]]|", "&lt;b&gt;", ""),
    ],
)
def test_link_forms(gwen, link, label, fragment):
    nexus = gwen.create_page("Nexus", "# The Docks", directory="Places", aliases=["Harlot's Legs"])
    assert 'id="section-the-docks"' in nexus["html"]
    assert f'href="{nexus["url"]}{fragment}">{label}</a>' in gwen.create_page("Source", link)["html"]
    assert [backlink["title"] for backlink in gwen.get_page(nexus)["backlinks"]] == ["Source"]


def test_link_in_code_is_literal(gwen):
    nexus = gwen.create_page("Nexus")
    assert "<code>[[Nexus]]</code>" in gwen.create_page("Source", "`[[Nexus]]`")["html"]
    assert gwen.get_page(nexus)["backlinks"] == []


def test_directory_selects_among_equal_titles(gwen):
    north, south = (gwen.create_page("Gate", directory=directory) for directory in ("North", "South"))
    assert gwen.get_link_urls(gwen.create_page("Source", "[[South/Gate]]")) == [south["url"]]
    assert gwen.get_page(north)["backlinks"] == []


def test_link_to_hidden_target_renders_as_link_to_nothing(exalted, gwen, ana):
    page = ana.create_page("Guesses", "[[Ambush]] [[Spy]] [[Trap|x]]")
    gwen.create_page("Ambush", aliases=["Trap"])
    exalted.create_character("Spy", npc=True, hidden=True)
    assert len(gwen.get_link_urls(page)) == 3
    assert ana.get_page(page)["html"] == page["html"]


def test_backlinks_come_from_every_kind_of_note_that_reader_may_see(exalted, azure, gwen, ana, ben):
    nexus = gwen.create_page("Nexus", audience="table")
    gwen.create_page("Inn", secret_text="[[Nexus]]", audience="table")
    write_note(ana, azure, "private", "Born in [[Nexus]]")
    gwen.api.patch(f"/api/v1{gwen.campaign_path}journal/scene/1/shared/", {"text": "To [[Nexus]]", "version": 0})
    titles = [[backlink["title"] for backlink in person.get_page(nexus)["backlinks"]] for person in (gwen, ana, ben)]
    assert titles == [
        ["Azure Sky: private notes", "Inn", "Scene 1"],
        ["Azure Sky: private notes", "Scene 1"],
        ["Scene 1"],
    ]
    scene_url = ben.get_page(nexus)["backlinks"][0]["url"]
    assert nexus["url"] in ben.browser.get(scene_url, follow=True).text
    assert nexus["url"] in ana.browser.get(f"/characters/{azure}/notes/").text


def test_links_follow_page_rename_even_if_title_is_reused(azure, gwen, ana):
    inn = gwen.create_page("Inn", "[[Inn]]", audience="table")
    source = ana.create_page("Source", "[[inn]], [[Inn#Cellar|below]] and `[[Inn]]`")
    write_note(ana, azure, "shared", "[[Inn]]")
    assert gwen.update_page(inn, title="Ruin")["text"] == "[[Ruin]]"
    gwen.create_page("Inn", audience="table")
    assert ana.get_page(source)["text"] == "[[Ruin]], [[Ruin#Cellar|below]] and `[[Inn]]`"
    assert ana.api.get(f"/api/v1/characters/{azure}/notes/shared/").json()["text"] == "[[Ruin]]"
    assert len(ana.get_page(inn)["backlinks"]) == 2


def test_links_past_rewrite_limit_resolve_by_former_title(gwen, monkeypatch):
    monkeypatch.setattr("journal.wiki.renames.MAX_REWRITTEN_CHARACTERS", 0)
    inn, source = gwen.create_page("Inn"), gwen.create_page("Source", "[[Inn]]")
    assert len(gwen.update_page(inn, title="Ruin")["backlinks"]) == 1
    source = gwen.get_page(source)
    assert source["text"] == "[[Inn]]"
    assert f'href="{inn["url"]}">Ruin</a>' in source["html"]


def test_renaming_hidden_page_does_not_change_public_text_until_it_is_shown(gwen, ana):
    hidden = gwen.create_page("Stranger")
    source = gwen.create_page("Inn", "[[Stranger]]", audience="table")
    before = ana.get_page(source)
    gwen.update_page(hidden, title="Mask of Winters")
    assert ana.get_page(source) == before
    assert gwen.get_link_urls(source) == [hidden["url"]]
    gwen.update_page(hidden, audience="table")
    assert ana.get_link_urls(source) == [hidden["url"]]


def test_links_follow_character_rename(exalted, azure, ana):
    page = ana.create_page("Source", "[[Azure Sky]]")
    rename_character(exalted, azure, "Crimson Sky")
    assert f'href="/characters/{azure}/">Crimson Sky</a>' in ana.get_page(page)["html"]
    assert ana.api.get(f"/api/v1/characters/{azure}/backlinks/").json()["results"][0]["url"] == page["url"]


def test_name_from_while_npc_was_hidden_does_not_resolve_for_players(exalted, gwen, ana):
    npc = exalted.create_character("Mask of Winters", npc=True, hidden=True)
    rename_character(exalted, npc, "Peddler")
    exalted.run_action("set-hidden", npc, hidden=False)
    page = ana.create_page("Guess", "[[Mask of Winters]]")
    assert (ana.get_link_urls(page), len(gwen.get_link_urls(page))) == ([], 1)
    assert ana.api.get(f"/api/v1/characters/{npc}/backlinks/").json()["results"] == []


def test_completion_matches_word_starts_among_visible_targets(exalted, azure, gwen, ana):
    gwen.create_page("Old Skyport", audience="table")
    gwen.create_page("Sky Ambush")
    gwen.create_page("Whisky", audience="table")
    exalted.create_character("Sky Spy", npc=True, hidden=True)
    suggestions = ana.api.get(f"{ana.url}complete/", {"q": "SKÝ"}).json()["results"]
    assert [suggestion["target"] for suggestion in suggestions] == ["Old Skyport", "Azure Sky"]


def test_picture_is_visible_only_through_readable_text(gwen, ana):
    picture = gwen.upload_picture("Old Map.png")
    url = f"{gwen.campaign_path}wiki/pictures/{picture['name']}/"
    page = gwen.create_page("Map", secret_text=picture["markdown"], audience="table")
    ana.create_page("Guess", "![[Old Map.png]] ![[old-map.webp]]")
    assert ana.browser.get(url).status_code == 404
    assert f'<img src="{url}" alt="old map"' in gwen.update_page(page, text=picture["markdown"])["html"]
    assert ana.browser.get(url)["Content-Type"] == "image/webp"
    assert ana.api.delete(f"/api/v1{url}").status_code == 404
    gwen.api.delete(gwen.get_url(page))
    assert gwen.browser.get(url).status_code == 404


def test_picture_upload_is_idempotent_and_limited(gwen, monkeypatch):
    assert gwen.upload_picture() == gwen.upload_picture()
    assert "not a whole JPEG" in gwen.upload_file("pictures/", "map.png", b"<svg/>").json()["detail"]
    monkeypatch.setattr("journal.wiki.pictures.MAX_PICTURES", 1)
    with pytest.raises(AssertionError, match="at most 1 pictures"):
        gwen.upload_picture(color="teal")
