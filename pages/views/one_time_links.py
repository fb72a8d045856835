"""Views for one-time links. Only a POST consumes a link, so a link preview is harmless."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.forms import ResetPasswordForm, SignupForm
from accounts.models import LinkPurpose, OneTimeLink, User
from accounts.one_time_links import consume_link, find_link
from accounts.services import log_in, reset_password
from campaigns.services.password_reset import can_reset_password
from core.exceptions import NotFoundError
from pages.decorators import protect_secret_url
from pages.shortcuts import render_form_page

INVALID_LINK_MESSAGE = "This link has been used or has expired. Log in, or ask for a new link."


@login_not_required
@protect_secret_url
def one_time_link_detail(request: HttpRequest, secret: str) -> HttpResponse:
    link = find_link(secret)
    if link is None:
        raise NotFoundError(INVALID_LINK_MESSAGE)
    if link.user is None:
        return _handle_setup_link(request, link)
    if link.purpose == LinkPurpose.RESET:
        return _handle_reset_link(request, link, link.user)
    if request.method == "POST":
        _consume_link_or_404(link)
        return log_in(request, link.user, link.destination)
    return render(request, "accounts/login_link.html", {"link": link})


def _handle_setup_link(request: HttpRequest, link: OneTimeLink) -> HttpResponse:
    form = SignupForm(request.POST if request.method == "POST" else None)
    if user := form.save(
        on_create=lambda user: _consume_link_or_404(link), is_first_account=True, may_create_campaigns=True
    ):
        return log_in(request, user, link.destination)
    return render_form_page(request, "accounts/setup.html", form)


def _handle_reset_link(request: HttpRequest, link: OneTimeLink, user: User) -> HttpResponse:
    if link.issued_by and not can_reset_password(link.issued_by, user):
        raise NotFoundError(INVALID_LINK_MESSAGE)
    form = ResetPasswordForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render_form_page(request, "accounts/password_reset.html", form, link=link)
    with transaction.atomic():
        _consume_link_or_404(link)
        reset_password(user, form.cleaned_data["password"])
    messages.success(request, "Your new password is set.")
    return log_in(request, user, link.destination)


def _consume_link_or_404(link: OneTimeLink) -> None:
    if not consume_link(link):
        raise NotFoundError(INVALID_LINK_MESSAGE)
