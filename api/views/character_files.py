"""Import and export of character files."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import UPLOAD_SCHEMA, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.characters import CharacterSchema, serialize_character
from campaigns.permissions import get_member_or_404
from characters.export import build_character_file
from characters.importers.native import CharacterFile
from characters.importers.preview import get_duplicate_warnings
from characters.visibility import Viewer, get_viewer_and_character_or_404
from core.http import build_attachment_response
from core.request_policy import accepts_upload, runs_in_bulk_pool
from core.schemas import Schema
from play.services.character_import import import_characters, read_characters

register_component("CharacterFile", CharacterFile)


class CharacterImportQuery(Schema):
    npc: bool = False
    """Import every character as an NPC."""
    hidden: bool = False
    """Import every character as a hidden NPC."""


@component("CharacterImportResult")
class CharacterImportResultSchema(ResponseSchema):
    characters: list[CharacterSchema]
    not_imported: list[str]
    """A warning for each file that contained no character, and for each value that could not be imported."""
    duplicates: list[str]
    """A warning for each character that was imported although its name was already in use."""


@extend_schema(tags=["Characters"])
@accepts_upload()
class CharacterImportView(BaseAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="import_characters",
        summary="Import characters",
        parameters=to_query_parameters(CharacterImportQuery),
        request={"multipart/form-data": UPLOAD_SCHEMA},
        responses={201: CharacterImportResultSchema},
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        """From an Anathema `.ecg`, a `.character.json`, Brink's own export, or a zip of those. The import is atomic."""
        member = get_member_or_404(request, campaign_id)
        self.get_uploaded_file()
        # Must precede `read_characters`: the key hashes each uploaded file and then rewinds it.
        idempotency_key = self.idempotency_key
        upload = read_characters(member, request.FILES.getlist("file"))
        query = self.validate_query(CharacterImportQuery)
        for character_data in upload.characters:
            character_data.hidden |= query.hidden
            character_data.npc |= query.npc or query.hidden
        created = import_characters(member, upload.characters, idempotency_key)
        viewer = Viewer(member)
        warnings = [
            f"{character_data.name}: {warning}"
            for character_data in upload.characters
            for warning in character_data.warnings
        ]
        characters = [serialize_character(viewer, character) for character in created]
        earlier_characters = [character for character in viewer.characters if character.number < created[0].number]
        duplicates = list(filter(None, get_duplicate_warnings(upload.characters, earlier_characters)))
        result = CharacterImportResultSchema(
            characters=characters, not_imported=upload.errors + warnings, duplicates=duplicates
        )
        return Response(result, 201)


@extend_schema(tags=["Characters"])
@runs_in_bulk_pool
class CharacterExportView(BaseAPIView):
    @extend_schema(operation_id="export_character", summary="Export a character", responses=CharacterFile)
    def get(self, request: Request, character_id: str) -> HttpResponse:
        """Its sheet, its portrait and the notes that you may read, as a file that any campaign of its game imports."""
        return build_attachment_response(build_character_file(*get_viewer_and_character_or_404(request, character_id)))
