"""Dice statistics and verification of the log's hash chain."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from audit.dice_statistics import compute_face_distributions
from audit.verification import ChainCheckQuery, ChainErrorKind, check_chain, format_head
from campaigns.permissions import get_member_or_404
from characters.visibility import get_viewer_or_404
from core.request_policy import runs_in_bulk_pool

register_component("ChainErrorKind", ChainErrorKind)


@component("DiceStatistics")
class DiceStatisticsSchema(ResponseSchema):
    player: int | None
    """A member's number; 0 for dice that belong to no player character, and null for the campaign's total."""
    name: str
    sides: int
    counts: list[int]
    """The count of each face, starting at face 1."""
    chi_square: float
    chance: float | None
    """The p-value of the chi-square test. Null while the sample is too small."""
    verdict: str


@extend_schema(tags=["Verification"])
class DiceStatisticsView(BaseAPIView):
    @extend_schema(
        operation_id="list_dice_statistics", summary="Test the server's dice", responses=Page[DiceStatisticsSchema]
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Face counts of the rolls that you may see, in total and for each player. Real dice are excluded."""
        statistics = compute_face_distributions(get_viewer_or_404(request, campaign_id))
        return Response(Page(next=None, results=[DiceStatisticsSchema.from_object(row) for row in statistics]))


@component("ChainHead")
class ChainHeadSchema(ResponseSchema):
    number: int
    hash: str
    head: str
    """`number` and `hash` combined, as the pages show them. Store this value to check the chain later."""


@extend_schema(tags=["Verification"])
class ChainHeadView(BaseAPIView):
    @extend_schema(operation_id="get_chain_head", summary="Read the chain's head", responses=ChainHeadSchema)
    def get(self, request: Request, campaign_id: str) -> Response:
        campaign = get_member_or_404(request, campaign_id).campaign
        return Response(ChainHeadSchema(number=campaign.head, hash=campaign.head_hash, head=format_head(campaign)))


@component("ChainCheckResult")
class ChainCheckResultSchema(ResponseSchema):
    holds: bool
    """Whether the chain is valid and, if an expected head was given, contains it."""
    verdict: str
    bad_entry: int | None
    """The number of the first invalid entry."""
    fault: ChainErrorKind | None
    kept_entry: int | None
    """The number of the entry that has the expected hash."""


@extend_schema(tags=["Verification"])
@runs_in_bulk_pool
class ChainCheckView(BaseAPIView):
    @extend_schema(
        operation_id="check_chain",
        summary="Check the chain",
        parameters=to_query_parameters(ChainCheckQuery),
        responses=ChainCheckResultSchema,
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        """Reads the whole log, which takes a few seconds at 100,000 entries."""
        result = check_chain(get_member_or_404(request, campaign_id).campaign, self.validate_query(ChainCheckQuery))
        return Response(ChainCheckResultSchema.from_object(result))
