"""A worst-case campaign of each game, for layout and escaping tests.

It has twelve characters with 60-letter names, data in every state that pages render, and markup in every text field.
"""

from dataclasses import dataclass
from itertools import cycle, islice

from rules.rising_legends.options import REALISTIC_RULES
from tests.characters.file_factories import build_image
from tests.support.factories import AZURE_SKY

UNBROKEN_NAME = "W" * 60
SPACED_NAME = "Wyrmwood Mummer of the Most Awesome Mammoth Meadow Wanderers"
# If rendered unescaped, this closes the enclosing attribute or element and creates an <x-y> element.
MARKUP = "\"'></title></textarea><x-y hx-get=x>"
TEXT = MARKUP + UNBROKEN_NAME
SHORT_TEXT = TEXT[:60]
MARKDOWN = f"{TEXT}\n\n- [{TEXT}](/)\n\n`{TEXT}`"


@dataclass(frozen=True)
class APIUser:
    user: object
    api: object

    def send_request(self, path, method="POST", **params):
        response = self.api.request(method, path, json=params)
        assert response.is_success, f"{path}: {response.text}"
        return response.json()


class LargeCampaign:
    """`ids` has a value for each parameter of the page URLs."""

    def __init__(self, server, system, webhook_server):
        self.system = system
        self.game_master, self.player, self.outsider = (_create_user(server, letter) for letter in "GPO")
        options, populate = GAME_SETUPS[system]
        campaign = self.game_master.send_request(
            "campaigns/", name=TEXT, system=system, players_type_dice=True, **options
        )
        self.path = f"campaigns/{campaign['id']}/"
        invite = self.game_master.send_request(f"{self.path}invites/", role="player")
        self.player.send_request(f"invites/{invite['code']}/accept/")
        self.run_action("start-session", title=TEXT)
        hero, npc = populate(self)
        self._write_notes(hero)
        webhook = self.game_master.send_request(f"{self.path}webhooks/", **webhook_server.build_webhook_data(name=TEXT))
        self.game_master.send_request(
            f"{self.path}webhooks/", **webhook_server.build_webhook_data("discord", name=TEXT, secret="")
        )
        self.game_master.send_request(f"{self.path}webhooks/{webhook['id']}/test/")
        self.ids = {
            "campaign": campaign["id"],
            "hero": hero,
            "npc": npc,
            "invite": invite["id"],
            "code": invite["code"],
        }
        self.ids["entry"] = self.game_master.api.get(f"{self.path}log/").json()["results"][0]["number"]
        self._write_messages(hero, npc)
        self.ids["page"] = self._write_wiki(npc)
        self.ids["scene"] = self._write_journal(npc)

    def create_character(self, name, sheet, *, actor=None, **extra_fields):
        return (actor or self.game_master).send_request(
            f"{self.path}characters/", name=name, sheet=sheet, **extra_fields
        )["id"]

    def create_party(self, sheet):
        """Create eleven characters, which with the player's own make twelve."""
        names = islice(cycle([UNBROKEN_NAME, SPACED_NAME]), 11)
        return [
            self.create_character(f"{name[:-1]}{letter}", sheet)
            for name, letter in zip(names, "abcdefghijk", strict=True)
        ]

    def run_action(self, action, character=None, /, *, actor=None, **params):
        base_path = f"characters/{character}/" if character else self.path
        return (actor or self.game_master).send_request(f"{base_path}actions/{action}/", note=TEXT, **params)

    def _write_messages(self, hero, npc):
        self.run_action("roll-expression", expression="3d1000+2", label=TEXT)
        self.player.send_request(f"{self.path}actions/say/", text=MARKDOWN, character=hero)
        self.game_master.send_request(f"{self.path}actions/say/", text=f"[[{TEXT}]]", character=npc, to=[2])

    def _write_journal(self, npc):
        """End the session, so that pages have the Previously card, and return the id of a planned scene."""
        self.player.api.put(f"{self.path}log/1/star/").raise_for_status()
        self.run_action("end-session")
        self.game_master.send_request(f"{self.path}stories/1/recap/", "PATCH", text=MARKDOWN)
        fields = {"title": TEXT, "notes": MARKDOWN, "characters": [npc], "pages": [self.ids["page"]]}
        return self.game_master.send_request(f"{self.path}planned-scenes/", **fields)["id"]

    def _write_wiki(self, npc):
        """Return the id of a page that uses every feature."""
        path = f"{self.path}wiki/"
        picture = self.game_master.api.post(f"{path}pictures/", files={"file": (TEXT, build_image())}).json()
        text = f"{MARKDOWN}\n\n- [ ] [[{SHORT_TEXT}|{TEXT}]] [[{TEXT}]]\n\n{picture['markdown']}"
        labels = {"directory": TEXT, "tags": [SHORT_TEXT], "aliases": [UNBROKEN_NAME]}
        page = self.player.send_request(path, title=SHORT_TEXT, text=text, character=npc, **labels)
        self.game_master.send_request(f"{path}{page['id']}/", "PATCH", secret_text=text)
        self.game_master.send_request(path, title=SPACED_NAME, text=text)
        return page["id"]

    def _write_notes(self, hero):
        notes = [f"characters/{hero}/notes/{kind}/" for kind in ("shared", "private", "game_master")]
        journal = [
            f"{self.path}journal/{part}/1/{kind}/"
            for part in ("story", "scene")
            for kind in ("shared", "game_master", "title")
        ]
        for path in notes + journal:
            self.game_master.send_request(path, "PATCH", text=TEXT if "title" in path else MARKDOWN, version=0)
        self.player.api.post(f"characters/{hero}/portrait/", files={"file": build_image()}).raise_for_status()


def _create_user(server, letter):
    account = server.get_account(letter + SHORT_TEXT[:-1])
    server.call(_rename_tokens)
    return APIUser(account, server.create_api_client(account))


def _rename_tokens():
    from accounts.models import Token

    Token.objects.update(name=SHORT_TEXT)


def _populate_exalted(campaign):
    def build_item(*fields, **extra_fields):
        return {"one": dict.fromkeys(("name", *fields), TEXT) | extra_fields}

    sheet = AZURE_SKY | dict.fromkeys(("caste", "concept", "nature", "motivation", "anima"), TEXT)
    sheet |= {
        "flaw": build_item("trigger", "description", virtue="valor")["one"],
        "specialties": build_item(ability="melee", rating=1),
        "crafts": build_item(rating=1),
        "charms": build_item("cost", "note", effect="dice", scalable=True, ability="melee"),
        "combos": build_item(charms={"one": True}),
        "weapons": build_item("note", attunement=1),
        "armor": build_item("note", figures_missing=True),
        "effects": build_item(effect="soak"),
        "merits_and_flaws": build_item("note", points=2),
        "intimacies": build_item("note"),
        "anima_motes": 16,
        "backgrounds": build_item("note", rating=1),
        "gear": build_item("note"),
        "saved_rolls": build_item(text="5"),
    }
    hero = campaign.create_character(TEXT, sheet | {"limit": 10}, actor=campaign.player)
    botcher, breaker, requested, *_ = party = campaign.create_party(AZURE_SKY | {"limit": 9})
    npc = campaign.create_character(f"N{TEXT}", sheet | {"exalt_type": "mortal"}, npc=True)
    campaign.create_character(f"H{TEXT}", {}, npc=True, hidden=True)
    campaign.run_action("roll-turn-order", characters=[hero, npc, *party[:2]], faces={"initiative": [9, 7, 5, 3]})
    campaign.run_action("virtue-roll", botcher, virtue="valor", faces={"virtue": [7, 7, 7, 7]})
    campaign.run_action("override-virtue", botcher, faces={"limit": [1]})
    campaign.run_action("adjust", breaker, field="limit", by=1)
    campaign.run_action("limit-break", breaker)
    campaign.run_action("ask-virtue-roll", requested, virtue="valor")
    campaign.run_action("take-damage", hero, kind="lethal", levels=1)
    campaign.run_action("attack", hero, target=npc, weapon="one", action_count=2)
    campaign.run_action("attack", npc, target=hero, weapon="one")
    campaign.run_action("suggest-break", hero, actor=campaign.player, moment=TEXT)
    campaign.run_action("claim-reduction", hero, actor=campaign.player, deed=TEXT)
    campaign.run_action("ask-circle", characters=[hero, requested], text="dex+melee+6", label=TEXT)
    campaign.run_action("virtue-roll", hero, virtue="valor", faces={"virtue": [10, 7]})
    campaign.run_action("roll", hero, text="12", label=TEXT, audience="private")
    return hero, npc


def _populate_rising_legends(campaign):
    weapon = {"name": TEXT, "kind": "weapon", "damage": 2, "damage_type": TEXT, "maintained_on": -7}
    cloak = {"name": f"C{TEXT}", "camouflage": {"concealment": 2, "environment": TEXT, "sense": TEXT}}
    sheet = {
        "skills": {"martial": 2, "endure": 2},
        "abilities": {"one": {"name": TEXT, "text": TEXT, "skill": "magic", "duration": "turns"}, "cause_insanity": {}},
        "reductions": {TEXT: 1},
        "ailments": {"blind": 1},
        "items": {TEXT: weapon, "cloak": cloak, "arrows": {"name": f"A{TEXT}", "kind": "ammunition"}},
        "resolve_injury": 1,
        "training_limit": 12,
    }
    hero = campaign.create_character(TEXT, sheet | {"parts": {"head": {"wounded": 1}}}, actor=campaign.player)
    friend, *_ = campaign.create_party({})
    body = {"body": "unusual", "parts": {TEXT: {"faces": "1-12", "wounded": 1}}}
    npc = campaign.create_character(f"N{TEXT}", sheet | body, npc=True)
    campaign.create_character(f"H{TEXT}", {}, npc=True, hidden=True)
    campaign.run_action("set-turn-order", characters=[hero, npc, friend])
    campaign.run_action("add-ailment", hero, ailment=TEXT)
    campaign.run_action("use-ability", hero, ability="one")
    campaign.run_action("gather-material", hero, environment=TEXT)
    campaign.run_action("attack", hero, actor=campaign.player, target=friend)
    faces = {"attack": [11, 12], "defense": [2], "damage": [9, 1]}
    campaign.run_action("attack", hero, target=npc, item=TEXT, faces=faces)
    return hero, npc


GAME_SETUPS = {
    "exalted": ({}, _populate_exalted),
    "rising_legends": ({"realistic_rules": list(REALISTIC_RULES), "ailment_rules": True}, _populate_rising_legends),
}
