"""Creating campaigns, and confirming their deletion."""

import unicodedata
from typing import Annotated

from django.db import transaction
from pydantic import ConfigDict, Field, field_validator

from accounts.models import User
from campaigns.models import Campaign, Member, Role
from campaigns.services.members import add_member
from core.exceptions import ConflictError, ForbiddenError, InvalidInputError
from core.schemas import Json, Name, Schema, validate_input
from rules.registry import GAMES

MAX_CAMPAIGNS = 1_000
"""The maximum number of campaigns in which one account is a game master."""

# Phone keyboards substitute typographic quotes and dashes, which other keyboards lack.
_ASCII_PUNCTUATION = str.maketrans("\u2018\u2019\u02bc“”„«»\u2013—", "'''" + '"' * 5 + "--")


class CampaignCreate(Schema):
    """Any other field is one of the game's options."""

    model_config = ConfigDict(extra="allow")

    name: Name
    system: Annotated[str, Field(json_schema_extra={"enum": [*GAMES]})]
    players_type_dice: bool = False

    @field_validator("system")
    @classmethod
    def _validate_system(cls, system: str) -> str:
        if system not in GAMES:
            raise ValueError(f"System must be {' or '.join(GAMES)}.")
        return system


def extract_options(fields: Json | None, system: str) -> Json:
    """Return `fields` without other games' empty options, so that a client can send the same fields for any game."""
    other_game_options = {name for game in GAMES.values() for name in game.options.model_fields}
    other_game_options -= GAMES[system].options.model_fields.keys()
    return {name: value for name, value in (fields or {}).items() if value or name not in other_game_options}


def check_can_create_campaign(user: User) -> None:
    if not user.may_create_campaigns:
        raise ForbiddenError(
            "Your account may not create campaigns. Whoever has this server's first account can allow it."
        )
    if user.memberships.filter(role=Role.GAME_MASTER, removed=False).count() >= MAX_CAMPAIGNS:
        raise ConflictError(f"One account can run at most {MAX_CAMPAIGNS:,} campaigns. Delete an old one first.")


def create_campaign_from_input(owner: User, data: object) -> Member:
    """Validate `data` as `CampaignCreate`, create the campaign and return the owner's membership."""
    check_can_create_campaign(owner)
    params = validate_input(CampaignCreate, data)
    options = extract_options(params.model_extra, params.system)
    return create_campaign(
        owner, params.name, params.system, players_type_dice=params.players_type_dice, options=options
    )


@transaction.atomic
def create_campaign(
    owner: User, name: str, system: str, *, players_type_dice: bool = False, options: Json | None = None
) -> Member:
    """Create a campaign with `owner` as its game master, and return that membership."""
    stored_options = validate_input(GAMES[system].options, options or {}).as_json()
    campaign = Campaign.objects.create(
        name=name, system=system, players_type_dice=players_type_dice, stored_options=stored_options
    )
    return add_member(campaign, owner, Role.GAME_MASTER)


def check_can_delete_campaign(game_master: Member, confirmation_name: str) -> None:
    game_master.check_game_master()
    if _normalize_name(confirmation_name) != _normalize_name(game_master.campaign.name):
        raise InvalidInputError.for_field("name", "That is not the campaign's name, so nothing was deleted.")


def _normalize_name(name: str) -> list[str]:
    return unicodedata.normalize("NFKC", name).translate(_ASCII_PUNCTUATION).replace("--", "-").casefold().split()
