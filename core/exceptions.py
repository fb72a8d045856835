"""Application errors. Each has an HTTP `status`, a `code` and a `detail` for the user, and leaves data unchanged."""

from typing import Any, ClassVar


class ApplicationError(Exception):
    status: ClassVar[int]
    code: str

    def __init__(self, detail: str, *, code: str = "", fields: dict[str, Any] | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code
        self.fields = fields or {}


class InvalidInputError(ApplicationError):
    status = 400
    code = "bad_input"

    @classmethod
    def for_field(cls, field: str, detail: str) -> InvalidInputError:
        return cls(detail, fields={field: [detail]})


class ForbiddenError(ApplicationError):
    """The member's role does not permit the operation."""

    status = 403
    code = "forbidden"


class NotFoundError(ApplicationError):
    """The object does not exist, or the user may not see it. The two cases are deliberately indistinguishable."""

    status = 404
    code = "not_found"


class ConflictError(ApplicationError):
    """The game's rules or the current state do not allow the operation."""

    status = 409
    code = "conflict"


class PayloadTooLargeError(ApplicationError):
    status = 413
    code = "too_large"


class RateLimitError(ApplicationError):
    status = 429
    code = "too_many"
