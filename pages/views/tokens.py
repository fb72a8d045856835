"""Views that list, create and revoke an account's API tokens."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.services import get_request_user
from campaigns.selectors import get_memberships
from core.urlutils import build_absolute_url
from pages.forms import TokenForm


@never_cache
def token_list(request: HttpRequest) -> HttpResponse:
    user = get_request_user(request)
    secret = None
    campaigns = {
        member.campaign.pk: member.campaign.name for member in get_memberships(user.pk).order_by("campaign__name")
    }
    form = TokenForm(user, campaigns, request.POST if request.method == "POST" else None)
    if form.is_valid():
        # Show the secret in this response, because a redirect would have to store it.
        secret = form.issue_token()
        form = TokenForm(user, campaigns)
    rows = [(token, campaigns.get(token.campaign_id)) for token in user.tokens.order_by("-pk")]
    context = {"form": form, "secret": secret, "tokens": rows, "api_url": build_absolute_url("/api/v1/", request)}
    return render(request, "accounts/tokens.html", context)


@require_POST
def token_revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(get_request_user(request).tokens, pk=token_id)
    token.delete()
    messages.success(request, f"The token {token} is revoked.")
    return redirect("tokens")
