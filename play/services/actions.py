"""The single write path: lock the campaign, check and execute the action, save the sheets and append one entry."""

import math
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock, RLock
from typing import Any
from weakref import WeakValueDictionary

from django.db import connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from audit.index import RowsByModel, build_rows
from audit.payload import EntryPayload, HashedEntry, hash_entry
from audit.services import insert_rows
from audit.visibility import VisibleEntry
from campaigns.models import Campaign, Member
from characters import models
from characters.cache import advance_cache
from characters.visibility import Viewer
from core.exceptions import ApplicationError, ConflictError, InvalidInputError, NotFoundError
from core.schemas import validate_input
from play.actions import get_action_or_404
from play.context import DatabaseActionContext, SheetBudgetExceededError
from play.edit_conflicts import check_edit_conflicts
from play.idempotency import IdempotencyKey, run_idempotently
from play.models import PendingRoll
from play.permissions import check_can_run_action, check_can_type_faces
from play.quotas import check_quotas
from play.staleness import check_not_stale
from rules.common.characters import EditCharacterInput
from rules.engine.actions import Action, ActionInput
from rules.engine.dice import Dice
from rules.engine.executor import ActionResult, execute_action
from rules.engine.sheets import CampaignState, Character

# Sent inside the action's transaction, with `campaign_id`, `character_id`, `former_name` and `was_hidden`.
character_renamed = Signal()
# Sent inside the transaction when `[[links]]` may have changed, with `campaign_id` and `texts` by entry number.
messages_saved = Signal()

# SQLite has one write lock, which blocked writers poll with sleeps. Waiting on an in-process lock is much faster.
_sqlite_write_lock = RLock()
_large_action_locks = WeakValueDictionary[str, Lock]()

# About 30 ms of work.
MAX_LOCKED_SHEET_BYTES = 256 * 1024
MAX_OPTIMISTIC_ATTEMPTS = 5


def run_action(
    member: Member,
    name: str,
    data: object,
    *,
    character_id: str | None = None,
    idempotency_key: IdempotencyKey | None = None,
    real_dice: bool = False,
    is_import: bool = False,
) -> int:
    """Run an action and return its entry's number.

    With `real_dice`, a roll that has no typed faces raises `FacesRequiredError`. `is_import` means that `data` comes
    from a character file.
    """
    action = get_action_or_404(member.campaign.game, name, "character" if character_id else "campaign")
    attempt = _ActionAttempt(copy(member), action, character_id, data, real_dice, is_import)
    # SQLite's lock covers every campaign, so only an action on small sheets is computed while holding it.
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        attempt.max_sheet_bytes = MAX_LOCKED_SHEET_BYTES
    try:
        number = attempt.commit(idempotency_key)
    except SheetBudgetExceededError:
        number = _run_optimistically(attempt, idempotency_key)
    if number == attempt.entry_number:
        member.campaign, member.role = attempt.member.campaign, attempt.member.role
    else:
        # A repeated request is rolled back, which leaves the in-memory campaign stale.
        member.refresh_from_db(from_queryset=Member.objects.select_related("campaign"))
    return number


def get_action_entry(member: Member, number: int) -> VisibleEntry:
    """Return entry `number` as visible to its actor, `member`. A blind roll's content is replaced by a notice."""
    viewer = Viewer(member)
    # Most entries are public, and need none of the visibility filter's subqueries.
    if entries := viewer.read_entries(member.campaign.entries.filter(number=number, audience="table")):
        return entries[0]
    try:
        return viewer.get_entry_or_404(number)
    except NotFoundError:
        (entry,) = viewer.read_entries(member.campaign.entries.filter(number=number, member=member.number))
        entry.withheld = True
        entry.body = replace(entry.body, events=[], rolls=[], changes=[])
        entry.sentences = [f"The roll is made, and only the {member.campaign.game.game_master} sees it."]
        return entry


def acquire_write_lock() -> AbstractContextManager[object]:
    """Acquire this before opening a transaction that calls `run_action`, or it can deadlock with SQLite's lock."""
    return _sqlite_write_lock if connection.vendor == "sqlite" else nullcontext()


class _RevisionChangedError(Exception):
    """The campaign changed after an action was computed without the lock."""


@dataclass(frozen=True)
class _ComputedAction:
    context: DatabaseActionContext
    result: ActionResult
    entry: HashedEntry
    character_rows: list[models.Character]
    log_rows: RowsByModel
    is_edit: bool
    pending_roll: PendingRoll | None


@dataclass
class _ActionAttempt:
    """One request to run an action, with the state that must outlive a rollback."""

    member: Member
    action: Action
    character_id: str | None
    data: object
    real_dice: bool
    is_import: bool
    entry_number: int | None = None
    typed_dice: Dice | None = None
    """The attempt's dice, if some faces are typed."""

    max_sheet_bytes: float = math.inf
    precomputed: _ComputedAction | ApplicationError | None = None
    """The outcome for the revision of `member.campaign`, if it was computed before taking the lock."""

    def commit(self, idempotency_key: IdempotencyKey | None) -> int:
        """Take the lock, apply the action and return its entry's number."""
        with acquire_write_lock():
            try:
                # Every check is inside `_apply`, so a repeat gets its first result whatever has changed since.
                return int(run_idempotently(idempotency_key, self._apply, self.member.campaign_id))
            except InvalidInputError:
                self._save_pending_roll()
                raise

    def _apply(self) -> str:
        expected_revision = self.member.campaign.revision
        _reload(self.member, Campaign.objects.select_for_update(no_key=True))
        if self.precomputed and self.member.campaign.revision != expected_revision:
            raise _RevisionChangedError
        if isinstance(self.precomputed, ApplicationError):
            raise self.precomputed
        computed = self.precomputed or self.compute()
        context = computed.context
        sheet_sizes = context.repository.save_rows(computed.character_rows)
        logged_text = computed.entry.text + context.message_text
        check_quotas(self.member, sheet_sizes, logged_text, is_edit=computed.is_edit, is_import=self.is_import)
        insert_rows(computed.log_rows)
        for write in context.deferred_writes:
            write()
        self.member.campaign.save_and_notify(
            head=context.entry_number,
            head_hash=computed.entry.hash,
            stored_state=context.state.as_json(),
            has_rolled=context.campaign.has_rolled or bool(context.rolls),
            **({"last_message_entry": context.entry_number} if context.message_text else {}),
        )
        if "[[" in context.message_text:
            texts = {context.entry_number: context.message_text}
            messages_saved.send(Campaign, campaign_id=context.campaign.pk, texts=texts)
        if not computed.character_rows:
            transaction.on_commit(partial(advance_cache, self.member.campaign, computed.entry.body.previous))
        _notify_renames(context, computed.result)
        if computed.pending_roll:
            computed.pending_roll.delete()
        self.entry_number = context.entry_number
        return str(context.entry_number)

    def compute(self) -> _ComputedAction:
        """Check and execute the action, and build the rows to store. This writes nothing."""
        dice = Dice(require_typed=self.real_dice)
        context, character = self._create_context(dice)
        check_can_run_action(self.member, self.action, character)
        params = validate_input(self.action.input, self.data)
        check_can_type_faces(self.member, params)

        uses_typed_faces = self.real_dice or bool(params.faces)
        pending_roll = PendingRoll.objects.filter(**self._pending_lookup).first() if uses_typed_faces else None
        pending_faces = pending_roll.faces if pending_roll else {}
        self._check_staleness(params, pending_faces)
        dice.typed_faces, dice.generated_faces = params.faces, pending_faces
        self.typed_dice = dice if uses_typed_faces else None

        result = execute_action(context, self.action, character, params, dice)
        check_edit_conflicts(context.campaign, params, result)
        entry = hash_entry(_build_payload(self.member, self.action, params, context, result))
        changed_numbers = {change.character for change in result.changes}
        changed = (character for number, character in context.characters.items() if number in changed_numbers)
        return _ComputedAction(
            context,
            result,
            entry,
            character_rows=context.repository.build_rows(changed, version=context.entry_number),
            log_rows=build_rows(context.campaign.pk, [entry], context.message_text),
            is_edit=isinstance(params, EditCharacterInput),
            pending_roll=pending_roll,
        )

    def _save_pending_roll(self) -> None:
        """Keep the faces that the server generated before a typed one was found missing or invalid."""
        if self.typed_dice and (faces := self.typed_dice.generated_faces):
            PendingRoll.objects.update_or_create(**self._pending_lookup, defaults={"faces": faces})

    @property
    def _pending_lookup(self) -> dict[str, Any]:
        return {"member": self.member, "attempt": f"{self.action.name} {self.character_id or ''}"}

    def _create_context(self, dice: Dice) -> tuple[DatabaseActionContext, Character[Any] | None]:
        context = DatabaseActionContext(self.member.campaign, self.member, dice, max_sheet_bytes=self.max_sheet_bytes)
        return context, context.get_character(self.character_id) if self.character_id else None

    def _check_staleness(self, params: ActionInput, pending_faces: dict[str, list[int]]) -> None:
        """Find the fields that the action would change in a dry run, which has dice of its own.

        If the real roll decided it, a caller could have every roll that costs them something rejected as stale.
        """
        if params.last_seen_entry is None or params.last_seen_entry >= self.member.campaign.head:
            return
        dice = Dice(params.faces, pending_faces=pending_faces)
        context, character = self._create_context(dice)
        try:
            result = execute_action(
                context, self.action, character, params.model_copy(update={"roll_the_rest": True}), dice
            )
        except ApplicationError:
            return  # The real run reports it.
        check_not_stale(self.member, result.changes, params.last_seen_entry)


def _reload(member: Member, campaigns: QuerySet[Campaign]) -> None:
    """Update `member` and its `campaign`, which is read from `campaigns`, to their stored values."""
    campaign = campaigns.filter(pk=member.campaign_id).first()
    # Every change to a member is an unlogged revision, so a usual action needs no second query.
    if campaign and campaign.unlogged_revision_count != member.campaign.unlogged_revision_count:
        member.refresh_from_db(fields=["role", "removed"])
    if campaign is None or member.removed:
        raise NotFoundError("There is no such campaign.")
    member.campaign = campaign


def _run_optimistically(attempt: _ActionAttempt, idempotency_key: IdempotencyKey | None) -> int:
    """Compute the action without the write lock, and store it if the campaign's revision is still the same."""
    attempt.max_sheet_bytes = math.inf
    member = attempt.member
    # Large actions in one campaign take turns, or each would invalidate the others.
    with _large_action_locks.setdefault(member.campaign_id, Lock()):
        for _ in range(MAX_OPTIMISTIC_ATTEMPTS):
            _reload(member, Campaign.objects.all())
            try:
                attempt.precomputed = attempt.compute()
            except ApplicationError as error:
                attempt.precomputed = error
            with suppress(_RevisionChangedError):
                return attempt.commit(idempotency_key)
    raise ConflictError("The campaign kept changing while this large action was being computed. Try again.")


def _notify_renames(context: DatabaseActionContext, result: ActionResult) -> None:
    old_values = {(change.character, change.field): change.before for change in result.changes}
    for (number, field), former_name in old_values.items():
        if number and field == "name" and former_name:
            character = context.characters[number]
            character_renamed.send(
                Campaign,
                campaign_id=context.campaign.pk,
                character_id=character.id,
                former_name=former_name,
                was_hidden=old_values.get((number, "hidden"), character.hidden),
            )


def _build_payload(
    member: Member, action: Action, params: ActionInput, context: DatabaseActionContext, result: ActionResult
) -> EntryPayload:
    # Use the state before the action, so that an `end-story` entry belongs to the story that it ends.
    state = CampaignState.model_validate(context.campaign.stored_state)
    return EntryPayload(
        number=context.entry_number,
        previous=context.campaign.head_hash,
        at=timezone.now(),
        action=action.name,
        member=member.number,
        actor=member.name,
        token=member.token.name if member.token else None,
        story=state.story,
        scene=state.scene,
        day=state.day,
        note=params.note,
        undoes=context.undoes,
        reveals=context.reveals,
        **vars(result),
    )
