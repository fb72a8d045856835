from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT


def upload_file(user, path, content, name="file", **headers):
    """Post one file to the REST API."""
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return user.api_client.post(f"/api/v1/{path}", {"file": file}, MULTIPART_CONTENT, headers=headers)


def write_note(user, character_id, kind, text, version=0):
    return user.api_client.patch(f"/api/v1/characters/{character_id}/notes/{kind}/", {"text": text, "version": version})


def get_readable_notes(user, character_id):
    notes = user.api_client.get(f"/api/v1/characters/{character_id}/notes/").json()["results"]
    return {note["kind"]: note["text"] for note in notes if note["text"]}
