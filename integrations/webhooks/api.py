"""The REST views for webhooks and their deliveries."""

from datetime import datetime

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.openapi.examples import add_examples
from api.serializers.base import Page, ResponseSchema
from api.serializers.components import component, register_component
from api.views.base import BaseAPIView, to_query_parameters
from api.views.pagination import PageQuery, paginate_rows
from campaigns.permissions import get_game_master_or_403
from core.urlutils import build_absolute_url
from integrations.webhooks import models, services
from integrations.webhooks.schemas import WebhookCreate, WebhookUpdate
from integrations.webhooks.services import get_delivery_or_404, get_webhook_or_404

register_component("WebhookKind", models.Kind)
register_component("WebhookTopic", models.Topic)
register_component("WebhookCreate", WebhookCreate)
register_component("WebhookUpdate", WebhookUpdate)
register_component("DeliveryType", models.Delivery.Type)
register_component("DeliveryState", models.Delivery.State)
add_examples({"WebhookCreate": {"kind": "discord", "url": "https://discord.com/api/webhooks/1234/paste-your-own"}})


@component("Webhook")
class WebhookSchema(ResponseSchema):
    id: str
    name: str
    kind: models.Kind
    events: list[models.Topic]
    mention: str
    enabled: bool
    stopped: str
    """The reason why it is disabled, or an empty string."""
    failures: int
    """The number of consecutive failed attempts."""


@component("Delivery")
class DeliverySchema(ResponseSchema):
    id: int
    message_id: str
    """The `webhook-id` header of a signed message."""
    type: models.Delivery.Type
    entry: int | None
    state: models.Delivery.State
    attempts: int
    detail: str
    """The result of the last attempt."""
    queued_at: datetime


@extend_schema(tags=["Webhooks"])
class WebhookListView(BaseAPIView):
    @extend_schema(
        operation_id="list_webhooks",
        summary="List webhooks",
        parameters=to_query_parameters(PageQuery),
        responses=Page[WebhookSchema],
    )
    def get(self, request: Request, campaign_id: str) -> Response:
        return paginate_rows(
            self, services.get_webhooks(get_game_master_or_403(request, campaign_id)), WebhookSchema.from_object
        )

    @extend_schema(
        operation_id="create_webhook", summary="Add a webhook", request=WebhookCreate, responses={201: WebhookSchema}
    )
    def post(self, request: Request, campaign_id: str) -> Response:
        """It receives later entries, filtered as for a spectator."""
        member = get_game_master_or_403(request, campaign_id)
        body = self.body
        webhook_id = self.create_idempotently(
            lambda: services.create_webhook(member, body, build_absolute_url("/", request)).pk
        )
        return Response(WebhookSchema.from_object(get_webhook_or_404(member, webhook_id)), 201)


@extend_schema(tags=["Webhooks"])
class WebhookDetailView(BaseAPIView):
    @extend_schema(operation_id="get_webhook", summary="Read a webhook", responses=WebhookSchema)
    def get(self, request: Request, campaign_id: str, webhook_id: str) -> Response:
        return Response(
            WebhookSchema.from_object(get_webhook_or_404(get_game_master_or_403(request, campaign_id), webhook_id))
        )

    @extend_schema(
        operation_id="update_webhook",
        summary="Change, pause or resume a webhook",
        request=WebhookUpdate,
        responses=WebhookSchema,
    )
    def patch(self, request: Request, campaign_id: str, webhook_id: str) -> Response:
        member = get_game_master_or_403(request, campaign_id)
        changes = self.get_patch_data(WebhookSchema.from_object(get_webhook_or_404(member, webhook_id)), WebhookUpdate)
        return Response(WebhookSchema.from_object(services.update_webhook(member, webhook_id, changes)))

    @extend_schema(operation_id="delete_webhook", summary="Delete a webhook", responses={204: None})
    def delete(self, request: Request, campaign_id: str, webhook_id: str) -> Response:
        services.delete_webhook(get_game_master_or_403(request, campaign_id), webhook_id)
        return Response(status=204)


@extend_schema(tags=["Webhooks"])
class WebhookTestView(BaseAPIView):
    @extend_schema(
        operation_id="test_webhook", summary="Queue a test message", request=None, responses={202: DeliverySchema}
    )
    def post(self, request: Request, campaign_id: str, webhook_id: str) -> Response:
        member = get_game_master_or_403(request, campaign_id)
        queued_id = self.create_idempotently(lambda: str(services.enqueue_test_message(member, webhook_id).pk))
        return Response(
            DeliverySchema.from_object(get_delivery_or_404(get_webhook_or_404(member, webhook_id), int(queued_id))), 202
        )


@extend_schema(tags=["Webhooks"])
class DeliveryListView(BaseAPIView):
    @extend_schema(
        operation_id="list_deliveries",
        summary="List recent deliveries",
        parameters=to_query_parameters(PageQuery),
        responses=Page[DeliverySchema],
    )
    def get(self, request: Request, campaign_id: str, webhook_id: str) -> Response:
        """Newest first."""
        webhook = get_webhook_or_404(get_game_master_or_403(request, campaign_id), webhook_id)
        return paginate_rows(self, webhook.deliveries.order_by("-pk"), DeliverySchema.from_object)


@extend_schema(tags=["Webhooks"])
class DeliveryResendView(BaseAPIView):
    @extend_schema(
        operation_id="resend_delivery", summary="Send a message again", request=None, responses={202: DeliverySchema}
    )
    def post(self, request: Request, campaign_id: str, webhook_id: str, delivery_id: int) -> Response:
        member = get_game_master_or_403(request, campaign_id)
        queued_id = self.create_idempotently(lambda: str(services.resend_delivery(member, webhook_id, delivery_id).pk))
        return Response(
            DeliverySchema.from_object(get_delivery_or_404(get_webhook_or_404(member, webhook_id), int(queued_id))), 202
        )
