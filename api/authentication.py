"""Token and session authentication, and the check for account-level operations."""

from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from accounts.models import Token, TokenScope, User, hash_secret
from core.exceptions import ForbiddenError


class BearerTokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = Token.objects.filter_usable().select_related("user").filter(digest=hash_secret(secret.strip())).first()
        if token is None:
            raise AuthenticationFailed("The bearer token is unknown, revoked or expired.", "bad_token")
        token.record_use()
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BrowserSessionAuthentication(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        try:
            super().enforce_csrf(request)
        except PermissionDenied:
            detail = "With a session, a write must be same-origin and have a valid X-CSRFToken header."
            raise ForbiddenError(detail, code="csrf") from None


def require_unrestricted_token(request: Request, operation: str) -> None:
    """Raise ForbiddenError for a restricted token. Guards account-level operations, such as creating a campaign."""
    token = request.auth
    if isinstance(token, Token) and (token.scope != TokenScope.RUN or token.campaign_id):
        raise ForbiddenError(
            f"To {operation}, use a token that has the scope `run` and is not limited to one campaign."
        )
