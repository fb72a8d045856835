import unicodedata

import pytest

from journal.models import Picture
from tests.characters.file_factories import build_image
from tests.support.factories import CampaignFixture
from tests.support.wiki import WikiClient, build_zip, read_zip

NEXUS = """\ufeff---
tags: [city, "#river"]
aliases:
  - The Hub
ruler: "[[Emissary]]"
---
# Docks
See [[Guild|the merchants]], [[Factions/Guild#Leaders]] and [the café](../Caf%C3%A9.md). #trade #1
![[map.png|300]] ![A view](../img/my%20view.jpg) %%Built on a tomb%%
```
#code %%kept%%
```
""".replace("\n", "\r\n")
VAULT = {
    "Vault/Places/Nexus.md": NEXUS,
    "Vault/Factions/Guild.md": "## Leaders\n- [ ] bribe [[The Hub]]".encode("utf-16"),
    unicodedata.normalize("NFD", "Vault/Café.md"): "Crème".encode("cp1252"),
    "Vault/img/map.png": build_image(),
    "Vault/img/my view.jpg": build_image(color="teal"),
    "Vault/img/unused.png": b"",
    "Vault/rules.pdf": b"%PDF",
    "Vault/.obsidian/app.json": "{}",
    "Vault/.trash/Old.md": "Deleted",
    "Vault/Places/Nexus.md~": "Backup",
    ".DS_Store": b"\0",
    "__MACOSX/Vault/Places/._Nexus.md": b"\0\5",
}


def test_obsidian_vault_imports(gwen, ana):
    response = gwen.import_vault(VAULT)
    assert response.status_code == 201, response.text
    assert [warning.partition(":")[0] for warning in response.json()["not_imported"]] == ["img/unused.png", "rules.pdf"]
    pages = gwen.get_pages_by_title()
    assert (list(pages), ana.list_pages()) == (["Café", "Guild", "Nexus"], [])
    nexus, guild_url = pages["Nexus"], pages["Guild"]["url"]
    assert (nexus["directory"], nexus["tags"]) == ("Places", ["city", "river", "trade"])
    assert nexus["secret_text"] == "Built on a tomb\n\n- ruler: [[Emissary]]"
    assert nexus["text"].startswith("# Docks\nSee")
    assert "#code %%kept%%" in nexus["html"]
    urls = gwen.get_link_urls(nexus)
    assert urls[:3] == [guild_url, f"{guild_url}#section-leaders", pages["Café"]["url"]]
    assert [gwen.browser.get(url)["Content-Type"] for url in urls[3:]] == ["image/webp"] * 2
    assert gwen.get_link_urls(pages["Guild"]) == [nexus["url"]]
    assert pages["Café"]["text"] == "Crème"


def test_repeated_import_adds_nothing(gwen, ana):
    gwen.import_vault(VAULT)
    result = gwen.import_vault(VAULT).json()
    assert (result["pages"], len(result["not_imported"]), Picture.objects.count()) == ([], 5, 2)
    assert ana.import_vault(VAULT).status_code == 403


def test_utf8_file_name_without_flag_is_decoded(gwen):
    gwen.import_vault(build_zip({"CafXX.md": "Text"}).replace(b"CafXX", "Café".encode()))
    assert list(gwen.get_pages_by_title()) == ["Café"]


@pytest.mark.parametrize(
    "text", ["---\nNot: [yaml\n---\nBody", "---\nA rule\n---\nBody", f"---\na: {'[' * 9_000}\n---"]
)
def test_invalid_front_matter_stays_in_text(gwen, text):
    gwen.import_vault({"Page.md": text})
    assert gwen.get_pages_by_title()["Page"]["text"] == text


@pytest.mark.parametrize(
    ("files", "expected_detail"),
    [
        ({"Long.md": "x" * 50_001}, "Long.md: Text can have at most 50"),
        ({"Page.md": "![[map.png]]", "map.png": b"<html>"}, "map.png: That is not a whole"),
        ({"padding.bin": bytes(40_000_000)}, "bytes uncompressed"),
        ({f"{'x' * 101}.md": ""}, "Title can have at most 100"),
    ],
    ids=["long text", "invalid picture", "compression ratio", "long title"],
)
def test_invalid_vault_imports_nothing(gwen, files, expected_detail):
    response = gwen.import_vault({"A.md": "![[a.png]]", "a.png": build_image()} | files)
    assert expected_detail in response.json()["detail"]
    assert (gwen.list_pages(), Picture.objects.count()) == ([], 0)


@pytest.mark.parametrize("content", [b"", b"PK\3\4cut", build_zip({"a.txt": "text"})], ids=["empty", "cut", "no pages"])
def test_file_that_is_not_a_vault_is_rejected(gwen, content):
    assert gwen.import_vault(content).status_code == 400


def test_export_round_trips_with_safe_paths(gwen):
    gwen.import_vault(VAULT)
    gwen.create_page("What? Now", "---\n50%% #off", secret_text="%% a %%", directory="../.hidden", aliases=["null"])
    gwen.create_page("What* Now", directory="../.hidden")
    exported = gwen.export_vault()
    assert all(not part.startswith(".") for name in read_zip(exported) for part in name.split("/"))
    other_game = CampaignFixture("rising_legends")
    other = WikiClient(other_game, other_game.gwen)
    assert other.import_vault(exported).json()["not_imported"] == []
    copies = other.get_pages_by_title()
    for title, page in gwen.get_pages_by_title().items():
        # A picture gets a new name.
        fields = ["directory", "tags", "aliases", "secret_text", *(["text"] if title != "Nexus" else [])]
        assert [copies[title][field] for field in fields] == [page[field] for field in fields]
    assert len(other.get_link_urls(copies["Nexus"])) == 5


def test_player_export_has_only_what_they_may_read(gwen, ana):
    gwen.create_page("Ambush")
    gwen.create_page("Inn", "Warm", secret_text=gwen.upload_picture()["markdown"], audience="table")
    assert read_zip(ana.export_vault()) == {"Inn.md": b"---\n---\nWarm\n"}
