"""One member's requests to the wiki and search endpoints."""

import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.characters.file_factories import build_image


class WikiClient:
    def __init__(self, game, person, campaign_id=None):
        self.api = person.api_client
        self.browser = person.client
        self.number = game.get_member(person).number
        self.campaign_path = f"/campaigns/{campaign_id or game.id}/"
        self.url = f"/api/v1{self.campaign_path}wiki/"

    def create_page(self, title, text="", **fields):
        response = self.api.post(self.url, {"title": title, "text": text, **fields})
        assert response.status_code == 201, response.text
        return response.json()

    def get_page(self, page):
        response = self.api.get(self.get_url(page))
        assert response.status_code == 200, response.text
        return response.json()

    def get_url(self, page, suffix=""):
        return f"{self.url}{page['id']}/{suffix}"

    def update_page(self, page, expected_status=200, **fields):
        response = self.api.patch(self.get_url(page), fields)
        assert response.status_code == expected_status, response.text
        return response.json()

    def list_pages(self, **query):
        return self.api.get(self.url, query).json()["results"]

    def get_pages_by_title(self):
        return {page["title"]: self.get_page(page) for page in self.list_pages()}

    def get_link_urls(self, page):
        return re.findall(r'(?:href|src)="([^"]*)"', self.get_page(page)["html"])

    def search(self, terms, **query):
        response = self.api.get(f"/api/v1{self.campaign_path}search/", {"q": terms, **query})
        assert response.status_code == 200, response.text
        return response.json()["results"]

    def upload_file(self, suffix, name, content):
        return self.browser.post(f"{self.url}{suffix}", {"file": SimpleUploadedFile(name, content)})

    def upload_picture(self, name="map.png", **options):
        response = self.upload_file("pictures/", name, build_image(**options))
        assert response.status_code == 201, response.text
        return response.json()

    def import_vault(self, files):
        return self.upload_file("import/", "vault.zip", files if isinstance(files, bytes) else build_zip(files))

    def export_vault(self):
        return self.api.get(f"{self.url}export/").getvalue()


def build_zip(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_zip(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
