"""Users, clients and a campaign for tests to build on."""

from functools import cached_property

from django.test import Client

from accounts.models import Token, User
from audit.payload import decode_payload
from campaigns.models import Member
from campaigns.services.campaigns import create_campaign
from campaigns.services.members import add_member
from characters.models import Character
from characters.visibility import Viewer
from play.services.actions import get_action_entry, run_action

PASSWORD = "a long enough password"
AZURE_SKY = {
    "caste": "dawn",
    "virtues": {"compassion": 3, "conviction": 1, "temperance": 2, "valor": 4},
    "willpower": 6,
    "flaw": {"name": "Berserk Anger", "virtue": "valor"},
}


class UserFixture:
    """A user, with a logged-in `client` and an `api_client` that sends their token and JSON bodies."""

    def __init__(self, name, **fields):
        self.name = name
        self.user = User.objects.filter(username=name).first() or User.objects.create_user(name, PASSWORD, **fields)

    @cached_property
    def client(self):
        client = Client()
        client.force_login(self.user)
        return client

    @cached_property
    def token(self):
        return Token.objects.create_token(self.user, "bot")[1]

    @cached_property
    def api_client(self):
        return JSONClient(headers={"Authorization": f"Bearer {self.token}"})


class JSONClient(Client):
    def post(self, path, data=None, content_type="application/json", **extra):
        return super().post(path, {} if data is None else data, content_type, **extra)

    def patch(self, path, data=None, content_type="application/json", **extra):
        return super().patch(path, {} if data is None else data, content_type, **extra)


class CampaignFixture:
    """A campaign with Gwen as game master, Ana and Ben as players and Sam as spectator. Olga is not a member."""

    def __init__(self, system, name="The Long Noon", *, players_type_dice=True, **options):
        self.gwen = UserFixture("gwen", may_create_campaigns=True)
        self.ana, self.ben, self.sam, self.olga = map(UserFixture, ("ana", "ben", "sam", "olga"))
        game_master = create_campaign(
            self.gwen.user, name, system, players_type_dice=players_type_dice, options=options
        )
        self.id = game_master.campaign_id
        for person, role in ((self.ana, "player"), (self.ben, "player"), (self.sam, "spectator")):
            add_member(game_master.campaign, person.user, role)

    @property
    def campaign(self):
        return self.get_member(self.gwen).campaign

    def get_member(self, person):
        return Member.objects.select_related("campaign").get(campaign=self.id, user=person.user)

    def get_viewer(self, person):
        return Viewer(self.get_member(person))

    def create_character(self, name, *, actor=None, npc=False, hidden=False, **sheet):
        """Create a character and return its id. The default `actor` is Gwen if `npc`, otherwise Ana."""
        actor = actor or (self.gwen if npc else self.ana)
        entry = self.run_action("create-character", actor=actor, name=name, npc=npc, hidden=hidden, sheet=sheet)
        return Character.objects.get(campaign=self.id, version=entry.number).pk

    def run_action(self, action, character_id=None, /, *, actor=None, **data):
        """Run `action` as `actor` (default: Gwen), and return its log entry as visible to them."""
        member = self.get_member(actor or self.gwen)
        return get_action_entry(member, run_action(member, action, data, character_id=character_id))

    def get_character(self, character_id):
        return Character.objects.get(pk=character_id)

    def get_sheet(self, character_id):
        return self.get_character(character_id).sheet

    def get_log_payloads(self):
        return [decode_payload(entry.body) for entry in self.campaign.entries.order_by("number")]
