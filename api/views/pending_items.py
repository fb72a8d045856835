from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component
from api.views.base import BaseAPIView
from characters.visibility import get_viewer_or_404
from play.selectors.pending_items import get_pending_items
from rules.engine.actions import ActorRole


@component("PendingItem")
class PendingItemSchema(ResponseSchema):
    character: str
    kind: str
    key: str
    """Distinguishes a character's items of the same `kind`. For a botch or a claim, its entry's number."""
    text: str
    waits_on: ActorRole


@extend_schema(tags=["Pending items"])
class PendingItemListView(BaseAPIView):
    @extend_schema(
        operation_id="list_pending_items", summary="List your pending items", responses=Page[PendingItemSchema]
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """A game master gets the dashboard's *Needs you*, and a player their own characters' prompts."""
        pending_items = get_pending_items(get_viewer_or_404(request, campaign_id))
        return Response(
            Page(
                next=None,
                results=[
                    PendingItemSchema(character=pending.character.id, **vars(pending.item)) for pending in pending_items
                ],
            )
        )
