"""Changing a campaign's settings, which appends a log entry."""

from pydantic import ConfigDict

from campaigns.locks import lock_campaign_as_game_master
from campaigns.models import Campaign, Member
from campaigns.services.campaigns import extract_options
from core.exceptions import ConflictError, InvalidInputError
from core.json_paths import diff_fields
from core.schemas import Json, Name, Schema, humanize_key, validate_input
from play.administration import SETTING_CHANGED, AdministrativeAction, append_administrative_entry
from rules.engine.records import Event
from rules.engine.sheets import Options


class CampaignUpdate(Schema):
    """What is left out stays as it is. Any other field is one of the game's options."""

    model_config = ConfigDict(extra="allow")

    name: Name | None = None
    players_type_dice: bool | None = None
    archived: bool | None = None
    """An archived campaign can be read but not played."""


def get_settings(campaign: Campaign) -> Json:
    """Return the fields of `CampaignUpdate` and the game's options, in one dict."""
    return {name: getattr(campaign, name) for name in CampaignUpdate.model_fields} | campaign.options.as_json()


def update_campaign(game_master: Member, data: object, initial: Json | None = None) -> Campaign:
    """Validate `data` as `CampaignUpdate`, apply it and return the updated campaign.

    `initial` is the `get_settings` result that a form was rendered from. Only values that differ from it are applied.
    """
    with lock_campaign_as_game_master(game_master) as campaign:
        old_settings = get_settings(campaign)
        if initial is not None:
            data = _get_edited_settings(campaign, data, initial)
        new_settings = _apply_update(campaign, old_settings, data)
        for option in campaign.locked_options:
            if new_settings.get(option) != old_settings.get(option):
                raise ConflictError(f"{humanize_key(option)} can't change after the campaign's first roll.")
        for option in campaign.options.locked_during_conflict if campaign.state.round else ():
            if new_settings.get(option) != old_settings.get(option):
                raise ConflictError(f"{humanize_key(option)} can't change during a fight. End the fight first.")
        if events := [
            Event(SETTING_CHANGED.key, cast={}, facts={"setting": path, "before": before, "after": after})
            for path, before, after in diff_fields(old_settings, new_settings)
        ]:
            fields, options = _split_settings(new_settings)
            campaign.save_and_notify(stored_options=options, **fields)
            append_administrative_entry(campaign, game_master, AdministrativeAction.CHANGE_SETTINGS, *events)
        return Campaign.objects.get(pk=campaign.pk)


def _get_edited_settings(campaign: Campaign, data: object, initial: Json) -> Json:
    """Return the settings in `data` that differ from `initial`. Raise `ConflictError` if one has changed since."""
    current = get_settings(campaign)
    submitted = _apply_update(campaign, initial, data)
    edited = {name: submitted.get(name) for name in initial | submitted if submitted.get(name) != initial.get(name)}
    if conflicts := {
        name: [f"Someone else changed “{humanize_key(name)}” while this page was open."]
        for name, value in edited.items()
        if current.get(name) not in (initial.get(name), value)
    }:
        detail = " ".join(message for (message,) in conflicts.values())
        raise ConflictError(
            f"{detail} The log shows their change. Save again to replace it with yours.",
            code="edit_conflict",
            fields=conflicts,
        )
    return edited


def _apply_update(campaign: Campaign, settings: Json, data: object) -> Json:
    """Return a copy of `settings` with `data` validated and applied."""
    params = validate_input(CampaignUpdate, data)
    requested_options = extract_options(params.model_extra, campaign.system)
    if action_only_fields := requested_options.keys() & {"day", "story", "scene"}:
        raise InvalidInputError.for_field(
            min(action_only_fields), f"The {min(action_only_fields)} changes only through actions."
        )
    fields, options = _split_settings(settings)
    fields |= params.model_dump(include=set(CampaignUpdate.model_fields), exclude_none=True)
    new_options: Options = validate_input(campaign.game.options, options | requested_options)
    return fields | new_options.as_json()


def _split_settings(settings: Json) -> tuple[Json, Json]:
    """Split the result of `get_settings` into the campaign's own fields and the game's options."""
    options = dict(settings)
    return {name: options.pop(name) for name in CampaignUpdate.model_fields}, options
