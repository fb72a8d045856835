from datetime import timedelta

from django import forms
from django.http import QueryDict
from django.utils import timezone

from accounts.models import Token, TokenScope, User

MAX_TOKENS_PER_USER = 100


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="The log shows it beside whatever the token does.")
    scope = forms.ChoiceField(
        label="It may", choices=TokenScope, initial=TokenScope.PLAY, help_text="Never more than you may."
    )
    campaign = forms.ChoiceField(label="In", required=False)
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[("", "Never"), (7, "In a week"), (30, "In 30 days"), (90, "In 90 days"), (365, "In a year")],
        coerce=int,
        required=False,
    )

    def __init__(self, user: User, campaigns: dict[str, str], data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.user = user
        self.fields["campaign"].choices = {"": "All your campaigns"} | campaigns  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not name.isprintable():
            raise forms.ValidationError("A name can't have invisible characters.")
        if self.user.tokens.filter(name=name).exists():
            raise forms.ValidationError(f"You already have a token called {name}.")
        return name

    def clean(self) -> None:
        if self.user.tokens.count() >= MAX_TOKENS_PER_USER:
            raise forms.ValidationError(f"An account can have at most {MAX_TOKENS_PER_USER} tokens. Revoke one first.")

    def issue_token(self) -> str:
        data = self.cleaned_data
        expires_at = timezone.now() + timedelta(days=data["days"]) if data["days"] else None
        restrictions = {"scope": data["scope"], "campaign_id": data["campaign"], "expires_at": expires_at}
        return Token.objects.create_token(self.user, data["name"], **restrictions)[1]
