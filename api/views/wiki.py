"""Wiki pages, their versions, and the links between them."""

from datetime import datetime

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.permissions import get_member_or_404
from characters.visibility import Viewer, get_viewer_and_character_or_404, get_viewer_or_404
from journal.models import Audience, WikiPage
from journal.wiki import selectors, services
from journal.wiki.completion import CompletionQuery, suggest_targets
from journal.wiki.links import LinkResolver
from journal.wiki.schemas import PageCreate, PageFilters, PageUpdate

register_component("WikiAudience", Audience)
register_component("WikiPageCreate", PageCreate)
register_component("WikiPageUpdate", PageUpdate)


@component("Reference")
class ReferenceSchema(ResponseSchema):
    kind: str
    """Such as `wiki`, `note` (on a character) or `journal`."""
    title: str
    url: str
    """The path of its page for people."""


@component("WikiVersionSummary")
class VersionSummarySchema(ResponseSchema):
    version: int
    title: str
    directory: str
    tags: list[str]
    aliases: list[str]
    updated_at: datetime
    updated_by: int
    """A member's number."""


@component("WikiVersion")
class VersionSchema(VersionSummarySchema):
    text: str
    secret_text: str
    """Empty except for a game master."""


@component("WikiPageSummary")
class PageSummarySchema(VersionSummarySchema):
    id: str
    url: str
    """The path of its page for people."""
    audience: Audience
    owner: int | None
    """The number of the player who created it, or null for a game master's page."""
    players_can_edit: bool


@component("WikiPage")
class PageSchema(PageSummarySchema, VersionSchema):
    readers: list[int]
    """The chosen readers. Empty except for a game master and the page's owner."""
    character: str | None
    html: str
    """`text` with its links as you may see them."""
    secret_html: str
    backlinks: list[ReferenceSchema]


def serialize_page_summary(page: WikiPage) -> PageSummarySchema:
    return PageSummarySchema.model_validate(vars(page) | {"url": page.get_absolute_url()})


def _serialize_page(viewer: Viewer, page: WikiPage) -> PageSchema:
    resolver = LinkResolver(viewer)
    character = selectors.get_page_character(viewer, page)
    fields = {
        "url": page.get_absolute_url(),
        "readers": selectors.get_reader_numbers(viewer.member, page),
        "character": character and character.pk,
        "html": resolver.render_text(page.text, heading_ids=True),
        "secret_html": resolver.render_text(page.secret_text),
        "backlinks": resolver.get_backlinks(page),
    }
    return PageSchema.model_validate(vars(page) | fields, from_attributes=True)


class PageListQuery(PageQuery, PageFilters):
    pass


@extend_schema(tags=["Wiki"])
class WikiPageListView(BaseAPIView):
    @extend_schema(
        operation_id="list_wiki_pages",
        summary="List wiki pages",
        parameters=to_query_parameters(PageListQuery),
        responses=Page[PageSummarySchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """The pages that you may read, by title."""
        member = get_member_or_404(request, campaign_id)
        query = self.validate_query(PageListQuery)
        pages = selectors.filter_pages(selectors.list_pages(member), query)
        return paginate_rows(self, pages, serialize_page_summary, page_query=query)

    @extend_schema(
        operation_id="create_wiki_page", summary="Create a wiki page", request=PageCreate, responses={201: PageSchema}
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        viewer = get_viewer_or_404(request, campaign_id)
        page_id = self.create_idempotently(lambda: services.create_page(viewer.member, self.body).pk)
        return Response(_serialize_page(viewer, selectors.get_page_or_404(viewer.member, page_id)), 201)


@extend_schema(tags=["Wiki"])
class WikiPageDetailView(BaseAPIView):
    @extend_schema(operation_id="get_wiki_page", summary="Read a wiki page", responses=PageSchema)
    def get(self, request: Request, campaign_id: str, page_id: str) -> Response:
        viewer = get_viewer_or_404(request, campaign_id)
        return Response(_serialize_page(viewer, selectors.get_page_or_404(viewer.member, page_id)))

    @extend_schema(
        operation_id="update_wiki_page", summary="Edit or share a wiki page", request=PageUpdate, responses=PageSchema
    )
    def patch(self, request: Request, campaign_id: str, page_id: str) -> Response:
        """When a game master adds readers, the page appears on their screens. A rename updates the links to it."""
        viewer = get_viewer_or_404(request, campaign_id)
        # Read-only fields are ignored even if they are out of date, because `version` decides about conflicts.
        read_only = PageSchema.model_fields.keys() - PageUpdate.model_fields.keys()
        changes = {name: value for name, value in self.body.items() if name not in read_only}
        return Response(_serialize_page(viewer, services.update_page(viewer.member, page_id, changes)))

    @extend_schema(operation_id="delete_wiki_page", summary="Delete a wiki page", responses={204: None})
    def delete(self, request: Request, campaign_id: str, page_id: str) -> Response:
        """Also deletes its earlier versions, and the pictures that nothing else embeds."""
        services.delete_page(get_member_or_404(request, campaign_id), page_id)
        return Response(status=204)


@extend_schema(tags=["Wiki"])
class WikiPageShowView(BaseAPIView):
    @extend_schema(operation_id="show_wiki_page", summary="Show a wiki page again", request=None, responses={204: None})
    def post(self, request: Request, campaign_id: str, page_id: str) -> Response:
        """For a game master. The page appears on the screen of each of its readers."""
        services.show_page(get_member_or_404(request, campaign_id), page_id)
        return Response(status=204)


@extend_schema(tags=["Wiki"])
class WikiVersionListView(BaseAPIView):
    @extend_schema(
        operation_id="list_wiki_versions",
        summary="List a wiki page's versions",
        parameters=to_query_parameters(PageQuery),
        responses=Page[VersionSummarySchema],
    )
    def get(self, request: Request, campaign_id: str, page_id: str) -> Response:
        """Newest first, for those who may edit it. A player sees none from before the page was shared with them."""
        member = get_member_or_404(request, campaign_id)
        revisions = selectors.list_revisions(member, selectors.get_page_or_404(member, page_id))
        return paginate_rows(self, revisions, VersionSummarySchema.from_object, key="version")

    @extend_schema(operation_id="erase_wiki_versions", summary="Erase a wiki page's history", responses={204: None})
    def delete(self, request: Request, campaign_id: str, page_id: str) -> Response:
        """For a game master. Deletes every version except the current one."""
        services.erase_history(get_member_or_404(request, campaign_id), page_id)
        return Response(status=204)


@extend_schema(tags=["Wiki"])
class WikiVersionDetailView(BaseAPIView):
    @extend_schema(operation_id="get_wiki_version", summary="Read a version of a wiki page", responses=VersionSchema)
    def get(self, request: Request, campaign_id: str, page_id: str, version: int) -> Response:
        member = get_member_or_404(request, campaign_id)
        revision = selectors.get_revision_or_404(member, selectors.get_page_or_404(member, page_id), version)
        return Response(VersionSchema.from_object(revision))


@extend_schema(tags=["Wiki"])
class WikiVersionRestoreView(BaseAPIView):
    @extend_schema(
        operation_id="restore_wiki_version", summary="Restore a wiki page", request=None, responses=PageSchema
    )
    def post(self, request: Request, campaign_id: str, page_id: str, version: int) -> Response:
        """Saves this version's content as a new version."""
        viewer = get_viewer_or_404(request, campaign_id)
        return Response(_serialize_page(viewer, services.restore_revision(viewer.member, page_id, version)))


@component("LinkSuggestion")
class SuggestionSchema(ResponseSchema):
    kind: str
    """`wiki` or `character`."""
    target: str
    """The text to put between `[[` and `]]`."""


@extend_schema(tags=["Wiki"])
class LinkCompletionView(BaseAPIView):
    @extend_schema(
        operation_id="complete_link",
        summary="Complete a link",
        parameters=to_query_parameters(CompletionQuery),
        responses=Page[SuggestionSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        suggestions = suggest_targets(get_viewer_or_404(request, campaign_id), self.validate_query(CompletionQuery).q)
        return Response(Page(next=None, results=list(map(SuggestionSchema.from_object, suggestions))))


@extend_schema(tags=["Wiki"])
class CharacterBacklinkListView(BaseAPIView):
    @extend_schema(
        operation_id="list_character_backlinks",
        summary="List the links to a character",
        responses=Page[ReferenceSchema],
    )
    def get(self, request: Request, character_id: str) -> Response:
        viewer, character = get_viewer_and_character_or_404(request, character_id)
        backlinks = LinkResolver(viewer).get_backlinks(character)
        return Response(Page(next=None, results=list(map(ReferenceSchema.from_object, backlinks))))
