"""The turn tracker."""

from typing import Annotated

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import ResponseSchema
from api.serializers.components import component
from api.views.base import BaseAPIView
from characters.visibility import get_viewer_or_404

Tick = Annotated[int | None, Field(exclude_if=lambda tick: tick is None)]


@component("TurnSlot")
class TurnSlotSchema(ResponseSchema):
    character: str
    name: str
    score: int | None
    """Null if the order was entered manually, or the score comes from a sheet that you may not read."""
    tick: Tick = None
    """When the character next acts. Omitted unless the fight is timed in ticks."""


@component("TurnOrder")
class TurnOrderSchema(ResponseSchema):
    round: int
    """0 while no turns are being taken."""
    tick: Tick = None
    """The present tick. Omitted unless the fight is timed in ticks."""
    turn: str | None
    """The id of the character whose turn it is. Null if that character is hidden from you."""
    order: list[TurnSlotSchema]


@extend_schema(tags=["Turns"])
class TurnOrderView(BaseAPIView):
    @extend_schema(operation_id="get_turn_order", summary="Read the turn tracker", responses=TurnOrderSchema)
    def get(self, request: Request, campaign_id: str) -> Response:
        """The actions `roll-turn-order`, `set-turn-order`, `next-turn` and `end-conflict` change it."""
        viewer = get_viewer_or_404(request, campaign_id)
        state = viewer.campaign.state
        ticks = state.ticks
        order = [
            TurnSlotSchema(character=character.id, name=character.name, score=score, tick=ticks[character.number])
            for character, score in viewer.turn_order
        ]
        turn = viewer.current_turn_character.id if viewer.current_turn_character else None
        return Response(TurnOrderSchema(round=state.round, tick=state.tick, turn=turn, order=order))
