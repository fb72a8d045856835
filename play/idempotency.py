"""Idempotency keys: a repeated request returns the first result and does not roll again."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from core.exceptions import ApplicationError, ConflictError, InvalidInputError
from play.models import IdempotencyRecord

RETENTION_PERIOD = timedelta(days=30)


@dataclass(frozen=True)
class IdempotencyKey:
    user_id: int
    key: str
    request_hash: str

    @classmethod
    def from_request(cls, request: HttpRequest, content: object) -> IdempotencyKey | None:
        """Return None if `request` has no Idempotency-Key header. `content` is its body, as JSON values."""
        key = request.headers.get("Idempotency-Key")
        if not key or request.user.pk is None:
            return None
        if len(key) > 255 or not key.isprintable():
            raise InvalidInputError(
                f"Idempotency-Key must be at most 255 printable characters; got {key[:40]!r}, of length {len(key)}."
            )
        serialized_request = json.dumps([request.path, content], sort_keys=True)
        return cls(request.user.pk, key, hashlib.sha256(serialized_request.encode()).hexdigest())

    def get_stored_result(self) -> str | None:
        record = IdempotencyRecord.objects.filter(user=self.user_id, key=self.key).first()
        if record and record.request != self.request_hash:
            raise ConflictError("That Idempotency-Key was already used for another request.", code="key_reused")
        return record.result if record else None


def run_idempotently(
    idempotency_key: IdempotencyKey | None, operation: Callable[[], str], campaign_id: str = ""
) -> str:
    """Run `operation` in a transaction and return its result reference, or the stored one for a repeated request.

    Omit `campaign_id` only if `operation` returns a campaign's id.

    Repeats are rare, so the key is not looked up first: a repeat raises an `IntegrityError` on its `IdempotencyRecord`
    or an `ApplicationError`, and rolls back.
    """
    try:
        with transaction.atomic():
            result = operation()
            if idempotency_key:
                IdempotencyRecord.objects.create(
                    user_id=idempotency_key.user_id,
                    key=idempotency_key.key,
                    request=idempotency_key.request_hash,
                    result=result,
                    campaign_id=campaign_id,
                )
            return result
    except IntegrityError, ApplicationError:
        if idempotency_key and (stored_result := idempotency_key.get_stored_result()):
            return stored_result
        raise


def delete_expired_records() -> None:
    IdempotencyRecord.objects.filter(created_at__lt=timezone.now() - RETENTION_PERIOD).delete()


def delete_campaign_records(campaign_id: str) -> None:
    IdempotencyRecord.objects.filter(Q(campaign_id=campaign_id) | Q(result=campaign_id)).delete()
