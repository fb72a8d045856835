import math
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from accounts.models import MAX_USERNAME_LENGTH, User
from accounts.throttling import LoginThrottle

MAX_PASSWORD_LENGTH = 1_000


class UsernameField(forms.CharField):
    def __init__(self, help_text: str = "") -> None:
        attrs = {"autocomplete": "username", "spellcheck": "false", "autofocus": True}
        super().__init__(
            label="Name", max_length=MAX_USERNAME_LENGTH, help_text=help_text, widget=forms.TextInput(attrs)
        )

    def to_python(self, value: Any) -> str:
        name = User.normalize_username(super().to_python(value) or "")
        if not name.isprintable():
            raise forms.ValidationError("A name can't have invisible characters.")
        return name


class PasswordField(forms.CharField):
    def __init__(self, label: str, *, new: bool = False) -> None:
        super().__init__(
            label=label,
            strip=False,
            max_length=MAX_PASSWORD_LENGTH,
            validators=[validate_password] if new else [],
            help_text="At least 8 characters. A few words make a good one." if new else "",
            widget=forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"}),
        )


class ThrottledPasswordForm(forms.Form):
    """A form that checks a password, with failed attempts limited by `LoginThrottle`."""

    retry_after: timedelta | None = None

    def __init__(self, request: HttpRequest, *, bound: bool) -> None:
        super().__init__(request.POST if bound else None)
        self.request = request

    def authenticate_user(self, username: str, password: str, *, error_message: str) -> User:
        throttle = LoginThrottle(self.request, username)
        if retry_after := throttle.get_retry_after():
            self.retry_after = retry_after
            minutes = math.ceil(retry_after / timedelta(minutes=1))
            raise forms.ValidationError(f"Too many wrong passwords. Try again in {minutes} min.")
        if user := authenticate(self.request, username=username, password=password):
            return user
        throttle.record_failure()
        raise forms.ValidationError(error_message)


class LoginForm(ThrottledPasswordForm):
    username = UsernameField()
    password = PasswordField("Password")
    user: User

    def clean(self) -> None:
        if not self.errors:
            self.user = self.authenticate_user(**self.cleaned_data, error_message="That name and password don't match.")


class ChangePasswordForm(ThrottledPasswordForm):
    old_password = PasswordField("Present password")
    password = PasswordField("New password", new=True)

    def clean_old_password(self) -> None:
        username = self.request.user.get_username()
        password = self.cleaned_data["old_password"]
        self.authenticate_user(username, password, error_message="That is not your present password.")


class ResetPasswordForm(forms.Form):
    password = PasswordField("New password", new=True)


class SignupForm(forms.Form):
    username = UsernameField("Your own, not your character's.")
    password = PasswordField("Password", new=True)

    def save(self, on_create: Callable[[User], object] = lambda user: None, **fields: bool) -> User | None:
        """Create and return the user, or return None with the reason in `errors`.

        `on_create` runs in the same transaction, so no user is created if it raises.
        """
        if not self.is_valid():
            return None
        user = User(username=self.cleaned_data["username"], **fields)
        # Password hashing is slow by design, so do it before any lock is taken.
        user.set_password(self.cleaned_data["password"] or None)
        try:
            with transaction.atomic():
                user.save()
                on_create(user)
        except IntegrityError:
            self.add_error("username", f"Someone here is already called {user.username}. Choose another name.")
            return None
        return user
