"""An in-memory campaign, for testing rules without a database."""

import json
import random
from dataclasses import dataclass

from campaigns.models import Campaign, Member, Role
from core.json_paths import set_path
from core.schemas import validate_input
from play.permissions import check_can_run_action
from rules.engine.context import ActionContext, Actor, CharacterRecord
from rules.engine.dice import Dice
from rules.engine.event_types import render_event
from rules.engine.executor import ActionResult, execute_action
from rules.engine.sheets import CampaignState, split_fields

GAME_MASTER = Actor(member=1, is_game_master=True, may_type_dice=True)
PLAYER = Actor(member=2, is_game_master=False, may_type_dice=True)
OTHER_PLAYER = Actor(member=3, is_game_master=False, may_type_dice=True)


@dataclass(frozen=True)
class ActionOutcome(ActionResult):
    number: int
    text: str

    def get_roll(self, name):
        (roll,) = (roll for roll in self.rolls if roll.name == name)
        return roll


class InMemoryCampaign:
    """Stores sheets only by applying each entry's changes, so every test also checks that they replay."""

    def __init__(self, game, seed=0, **options):
        self.game = game
        self.options = validate_input(game.options, options)
        self.fields = {None: CampaignState().as_json()}
        self.log = []
        self._random = random.Random(seed)
        self._allocated_count = 0

    def create_character(self, name, *, npc=False, hidden=False, by=None, **sheet):
        """Create a character and return its id."""
        by = by or (GAME_MASTER if npc else PLAYER)
        return str(
            self.run_action("create-character", by=by, name=name, npc=npc, hidden=hidden, sheet=sheet).involved[0]
        )

    def run_action(self, action_name, character_id=None, /, *, by=GAME_MASTER, **data):
        action = self.game.actions[action_name]
        # `by` is the actor, so an input field of that name is passed as `by_`.
        params = validate_input(action.input, {name.rstrip("_"): value for name, value in data.items()})
        dice = Dice(params.faces, die=lambda sides: self._random.randint(1, sides))
        self._allocated_count = 0
        context = self._create_context(by, dice, entry_number=len(self.log) + 1)
        character = context.get_character(character_id) if character_id else None
        check_can_run_action(self._create_member(by), action, character)
        result = execute_action(context, action, character, params, dice)
        for change in result.changes:
            self.fields[change.character] = set_path(self.fields.get(change.character, {}), change.field, change.after)
        assert all(self.fields[number] == character.as_json() for number, character in context.characters.items())
        text = " ".join(render_event(event, lambda number: self.fields[number]["name"]) for event in result.events)
        self.log.append(ActionOutcome(**vars(result), number=context.entry_number, text=text))
        return self.log[-1]

    def ask_question(self, question_name, character_id=None, /, *, by=GAME_MASTER, **data):
        question = self.game.questions[question_name]
        return question.evaluate(self._create_context(by, Dice()), character_id, validate_input(question.input, data))

    def get_sheet(self, character_id):
        return self.game.sheet.model_validate(split_fields(self.fields[int(character_id)])[1])

    def get_pending_items(self, character_id):
        context = self._create_context(GAME_MASTER, Dice())
        return list(self.game.get_pending_items(context.get_character(character_id), self.options, self.state))

    @property
    def state(self):
        return CampaignState.model_validate(self.fields[None])

    def get_all(self):
        return self.get_by_numbers(filter(None, self.fields))

    def get_by_ids(self, ids):
        return self.get_by_numbers(int(id) for id in ids if id.isdecimal())

    def get_by_numbers(self, numbers):
        fields = {number: split_fields(self.fields[number]) for number in numbers if number in self.fields}
        return [
            CharacterRecord(str(number), number, json.dumps(sheet), **identity)
            for number, (identity, sheet) in fields.items()
        ]

    def allocate_identifiers(self):
        number = len(self.fields) + self._allocated_count
        self._allocated_count += 1
        return str(number), number

    def _create_member(self, actor):
        """Return an unsaved member for `actor`."""
        campaign = Campaign(system=self.game.key)
        campaign.options = self.options
        role = Role.GAME_MASTER if actor.is_game_master else Role.PLAYER
        return Member(campaign=campaign, number=actor.member, role=role)

    def _create_context(self, actor, dice, entry_number=0):
        state = self.fields[None]
        return ActionContext(self.game, self.options, state, self, actor=actor, dice=dice, entry_number=entry_number)
