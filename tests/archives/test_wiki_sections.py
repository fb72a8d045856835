import json
import re

from django.core.files.uploadedfile import SimpleUploadedFile

from journal.models import SearchDocument, WikiPage
from tests.support.wiki import WikiClient, read_zip


def test_campaign_archive_carries_wiki(exalted, azure):
    gwen, ana = WikiClient(exalted, exalted.gwen), WikiClient(exalted, exalted.ana)
    text = f"{gwen.upload_picture()['markdown']} [[Azure Sky]]"
    page = gwen.create_page("Letter", "Draft", audience="chosen", readers=[ana.number], character=azure)
    gwen.update_page(page, text=text, secret_text="Forged", tags=["handout"], aliases=["Note"])
    ana.create_page("Diary", "[[Note]]", audience="game_master")
    ana.api.patch(f"/api/v1/characters/{azure}/notes/shared/", {"text": "Got a [[Letter]]", "version": 0})
    exalted.run_action("edit-character", azure, version=exalted.campaign.head, name="Crimson Sky")
    archive = gwen.api.get(f"/api/v1{gwen.campaign_path}export/").getvalue()
    assert json.loads(read_zip(archive)["manifest.json"])["version"] == 2

    response = gwen.browser.post("/api/v1/campaigns/import/", {"file": SimpleUploadedFile("campaign.zip", archive)})
    assert response.status_code == 201, response.text
    copy = WikiClient(exalted, exalted.gwen, response.json()["id"])

    def dump_wiki(person):
        pages = person.get_pages_by_title()
        first_version = person.api.get(person.get_url(pages["Letter"], "versions/1/")).json()
        return re.sub(r"\b[a-z2-9]{12}\b", "ID", json.dumps([pages, first_version, person.search("letter")]))

    assert dump_wiki(copy) == dump_wiki(gwen)
    picture_url = copy.get_link_urls(copy.get_pages_by_title()["Letter"])[0]
    assert copy.browser.get(picture_url).content == gwen.browser.get(gwen.get_link_urls(page)[0]).content


def test_deleting_campaign_deletes_wiki_and_index(exalted):
    gwen = WikiClient(exalted, exalted.gwen)
    gwen.create_page("Letter", "[[Letter]]", audience="table")
    gwen.browser.post(f"{gwen.campaign_path}delete/", {"name": exalted.campaign.name})
    assert (WikiPage.objects.count(), SearchDocument.objects.count()) == (0, 0)
