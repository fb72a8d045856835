from collections import Counter

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.forms import ChangePasswordForm, LoginForm
from accounts.models import User
from accounts.one_time_links import is_setup_needed
from accounts.services import change_password, get_request_user, log_in
from campaigns.selectors import get_active_game_masters, get_sole_game_masters
from campaigns.services.accounts import set_account_active
from pages.shortcuts import render_form_page


@login_not_required
@never_cache
def account_login(request: HttpRequest) -> HttpResponse:
    form = LoginForm(request, bound=request.method == "POST")
    if form.is_valid():
        next_url = request.POST.get("next") or request.GET.get("next", "")
        is_safe = next_url.isprintable() and url_has_allowed_host_and_scheme(next_url, request.get_host())
        return log_in(request, form.user, next_url if is_safe else "/")
    return render_form_page(request, "accounts/login.html", form, setup_needed=is_setup_needed())


def password_change(request: HttpRequest) -> HttpResponse:
    form = ChangePasswordForm(request, bound=request.method == "POST")
    if form.is_valid():
        user = User.objects.get(pk=get_request_user(request).pk)
        change_password(user, form.cleaned_data["password"])
        messages.success(request, "Your password is changed, and your other devices are logged out.")
        return log_in(request, user, request.path)
    return render_form_page(request, "accounts/password_change.html", form)


def account_list(request: HttpRequest) -> HttpResponse:
    _check_first_account(request)
    # Counts only: the first account may not see the names of campaigns that it is not a member of.
    campaign_counts = Counter(get_active_game_masters().values_list("user", flat=True))
    sole_campaign_counts = Counter(get_sole_game_masters().values_list("user", flat=True))
    rows = [
        (account, campaign_counts[account.pk], sole_campaign_counts[account.pk])
        for account in User.objects.order_by("-is_active", "folded_name")
    ]
    return render(request, "accounts/list.html", {"rows": rows})


@require_POST
def account_update(request: HttpRequest, user_id: int) -> HttpResponse:
    _check_first_account(request)
    user = get_object_or_404(User, pk=user_id, is_first_account=False)
    if "may_create_campaigns" in request.POST:
        user.may_create_campaigns = request.POST["may_create_campaigns"] == "true"
        user.save(update_fields=["may_create_campaigns"])
    if "is_active" in request.POST:
        set_account_active(user, is_active=request.POST["is_active"] == "true")
    return redirect("account-list")


def _check_first_account(request: HttpRequest) -> None:
    if not get_request_user(request).is_first_account:
        raise PermissionDenied
