"""The game master's page for managing webhooks."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.models import Member
from campaigns.permissions import get_game_master_or_403
from characters.visibility import Viewer
from core.exceptions import ApplicationError, ConflictError, InvalidInputError
from core.schemas import Json
from core.urlutils import build_absolute_url
from integrations.webhooks import services
from integrations.webhooks.models import Delivery, Kind, Topic, Webhook
from integrations.webhooks.schemas import WebhookCreate, generate_secret
from pages.form_data import parse_form_data
from pages.shortcuts import flash_errors, render_campaign_page

RECENT_DELIVERY_COUNT = 8


@require_http_methods(["GET", "HEAD", "POST"])
def webhook_list(request: HttpRequest, campaign_id: str) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    if request.method != "POST":
        return _render_webhook_list(request, member)
    form_data = parse_form_data(request.POST)
    try:
        webhook = services.create_webhook(member, form_data, build_absolute_url("/", request))
    except (InvalidInputError, ConflictError) as error:
        return _render_webhook_list(request, member, form_data, error)
    return _redirect_to_webhook(campaign_id, webhook.pk)


@require_POST
def webhook_update(request: HttpRequest, campaign_id: str, webhook_id: str) -> HttpResponse:
    member = get_game_master_or_403(request, campaign_id)
    form_data = {
        name: "" if value is None else value for name, value in parse_form_data(request.POST, keep_blanks=True).items()
    }
    try:
        services.update_webhook(member, webhook_id, form_data)
    except InvalidInputError as error:
        return _render_webhook_list(request, member, form_data | {"id": webhook_id}, error)
    return _redirect_to_webhook(campaign_id, webhook_id)


@require_POST
def webhook_delete(request: HttpRequest, campaign_id: str, webhook_id: str) -> HttpResponse:
    services.delete_webhook(get_game_master_or_403(request, campaign_id), webhook_id)
    return redirect("webhooks", campaign_id)


@require_POST
def webhook_test(request: HttpRequest, campaign_id: str, webhook_id: str) -> HttpResponse:
    with flash_errors(request):
        services.enqueue_test_message(get_game_master_or_403(request, campaign_id), webhook_id)
        return _redirect_to_webhook(campaign_id, webhook_id)
    return redirect("webhooks", campaign_id)


@require_POST
def delivery_resend(request: HttpRequest, campaign_id: str, webhook_id: str, delivery_id: int) -> HttpResponse:
    with flash_errors(request):
        services.resend_delivery(get_game_master_or_403(request, campaign_id), webhook_id, delivery_id)
        return _redirect_to_webhook(campaign_id, webhook_id)
    return redirect("webhooks", campaign_id)


@require_safe
def delivery_list(request: HttpRequest, campaign_id: str, webhook_id: str) -> HttpResponse:
    webhook = services.get_webhook_or_404(get_game_master_or_403(request, campaign_id), webhook_id)
    return render(request, "webhooks/delivery_list.html", _get_delivery_context(webhook))


def _redirect_to_webhook(campaign_id: str, webhook_id: str) -> HttpResponse:
    return redirect(reverse("webhooks", args=[campaign_id], fragment=f"webhook-{webhook_id}"))


def _get_delivery_context(webhook: Webhook) -> Json:
    recent = list(webhook.deliveries.order_by("-pk"))
    waiting = [delivery for delivery in recent if delivery.state == Delivery.State.WAITING]
    # Of the waiting deliveries, show only the oldest, which is the one being attempted.
    visible = [delivery for delivery in recent if delivery not in waiting[:-1]]
    return {
        "webhook": webhook,
        "deliveries": visible[:RECENT_DELIVERY_COUNT],
        "older_deliveries": visible[RECENT_DELIVERY_COUNT:],
        "has_backlog": waiting[1:] or (waiting and webhook.cursor < webhook.campaign.head),
        "is_sending": waiting and webhook.enabled,
    }


def _render_webhook_list(
    request: HttpRequest, member: Member, form_data: Json | None = None, error: ApplicationError | None = None
) -> HttpResponse:
    """Render the page. After a validation `error`, the submitted form shows `form_data` and the message."""
    bound_form = (form_data or {}) | {"error": error}
    initial_form = {"events": WebhookCreate.model_fields["events"].default, "secret": generate_secret()}
    game_master = member.campaign.game.game_master
    response = render_campaign_page(
        request,
        Viewer(member),
        "webhooks/webhook_list.html",
        cards=[
            _get_delivery_context(webhook) | {"form": bound_form if bound_form.get("id") == webhook.pk else webhook}
            for webhook in services.get_webhooks(member)
        ],
        new_forms={
            kind: initial_form | bound_form if bound_form.get("kind") == kind else initial_form for kind in Kind.values
        },
        topics=[(topic, str(label).replace("game master", game_master)) for topic, label in Topic.choices],
    )
    response.status_code = error.status if error else 200
    return response
