"""A campaign with a marker string in every kind of secret. Its two variants differ only in data hidden from players."""

from functools import partial
from io import BytesIO

from campaigns.services.invites import create_invite
from campaigns.services.members import add_member
from characters.services.notes import write_note
from characters.services.portraits import set_portrait
from journal.planning.services import create_planned_scene
from journal.services import update_journal_note
from journal.stars import set_star
from journal.wiki.pictures import upload_picture
from journal.wiki.services import create_page, update_page
from play.services.members import remove_member
from play.services.messages import erase_message, update_message
from rules.engine.dice import Dice
from rules.rising_legends.options import REALISTIC_RULES
from tests.characters.file_factories import build_image
from tests.support.factories import CampaignFixture, UserFixture

OPTIONS = {"exalted": {}, "rising_legends": {"realistic_rules": list(REALISTIC_RULES)}}


class SecretMarkerCampaign(CampaignFixture):
    """Ben owns Jade and may read none of the secrets. Rita is a removed member. `variant` is 0 or 1."""

    def __init__(self, system, variant, monkeypatch):
        super().__init__(system, **OPTIONS[system])
        self.face = 8
        monkeypatch.setattr("play.services.actions.Dice", partial(Dice, die=lambda sides: self.face))
        self.variant = variant
        self.markers = set()
        self.rita = UserFixture("rita")
        add_member(self.campaign, self.rita.user, "player")
        self.run_action("start-session", date="2026-06-05")
        self.azure = self.create_character("Azure")
        self.jade = self.create_character("Jade", actor=self.ben)
        self.run_action("hand-over", self.create_character("Onyx"), player=self.get_member(self.rita).number)
        getattr(self, f"_populate_{system}")()
        self._create_secret_content()
        self._create_messages()
        self.rita.client, self.rita.api_client  # noqa: B018 Create her session and token before she is removed.
        remove_member(self.get_member(self.gwen), self.get_member(self.rita).number)

    def create_marker(self, kind):
        self.markers.add(marker := f"xq{'ab'[self.variant]}{kind}")
        return marker

    def select_variant(self, *choices):
        return choices[self.variant]

    def _populate_exalted(self):
        def create_npc(name, **fields):
            sheet = {
                "concept": self.create_marker("concept"),
                "flaw": {"name": self.create_marker("flaw"), "virtue": "valor"},
                "charms": {"one": {"name": self.create_marker("charm")}},
                "attributes": {"wits": self.select_variant(2, 3), "stamina": self.select_variant(2, 4)},
                "weapons": {"one": {"name": self.create_marker("weapon"), "damage": self.select_variant(1, 5)}},
                "totals": {"dodge": self.select_variant(3, 6)},
                "essence": self.select_variant(2, 4),
                "limit": self.select_variant(3, 6),
            }
            return self.create_character(name, npc=True, **fields, **sheet)

        self.thug = create_npc("Thug")
        self.spy = create_npc(self.create_marker("hiddenname"), hidden=True)
        self._create_secret_entries("roll", dice=1)
        self.run_action("roll", self.spy, dice=1, audience="table", faces={"roll": [9]})
        self.run_action(
            "roll", self.thug, dice=1, difficulty=self.select_variant(2, 3), audience="table", faces={"roll": [4]}
        )
        self.run_action("adjust", self.thug, field="limit", by=self.select_variant(7, 4), audience="table")
        self.run_action("limit-break", self.thug, audience="table")
        self.run_action("claim-reduction", self.thug, deed=self.create_marker("npcdeed"), audience="table")
        self.run_action("decide-reduction", self.thug, points=0, audience="table")
        self.run_action("end-story")
        order = [self.azure, self.thug, self.spy]
        self.run_action("roll-turn-order", characters=order, faces={"initiative": [10, 5, self.select_variant(1, 2)]})
        self.run_action("add-effect", self.thug, name=self.create_marker("effect"), audience="table")
        self.run_action("attack", self.thug, target=self.jade, weapon="one", action_count=self.select_variant(1, 2))

    def _populate_rising_legends(self):
        def create_npc(name, **fields):
            sheet = {
                "abilities": {"one": {"text": self.create_marker("ability")}},
                "items": {self.create_marker("item"): {"kind": "armor", "durability": 9}},
                "grit": {"maximum": self.select_variant(30, 40)},
                "skills": {"zeal": 1, "endure": 1, "poise": self.select_variant(1, 3)},
            }
            return self.create_character(name, npc=True, **fields, **sheet)

        self.thug = create_npc("Thug")
        self.spy = create_npc(self.create_marker("hiddenname"), hidden=True)
        self._create_secret_entries("skill-roll", skill="guile", extra_dice=1, dl=6)
        for npc_id in (self.thug, self.spy):
            params = {"skill": "zeal", "modifier": self.select_variant(1, 2), "dl": self.select_variant(3, 4)}
            self.run_action("skill-roll", npc_id, **params, audience="table", faces={"skill": [9]})
        self.run_action("add-ailment", self.thug, ailment=self.create_marker("ailment"), audience="table")
        faces = {"attack": [12], "defense": [2], "damage": [12], "part": [3]}
        attack_params = {"skill": "guile", "damage": 1, "defense": "endure"}
        self.run_action("attack", self.jade, target=self.thug, **attack_params, faces=faces)
        targets = [self.azure, *self.select_variant([self.spy], [])]
        self.run_action("area-effect", targets=targets, dice=4, damage_type="stabbing")
        self.run_action("end-story")
        self.run_action("set-turn-order", characters=[self.spy, self.thug, self.azure])

    def _create_secret_entries(self, action, **data):
        def run_secret_roll(kind, character, **kwargs):
            self.face = self.select_variant(10, 1)
            self.run_action(action, character, note=self.create_marker(kind), **data, **kwargs)
            self.face = 8

        run_secret_roll("private", self.azure, actor=self.ana, audience="private")
        run_secret_roll("blind", self.jade, actor=self.ben, audience="blind")
        run_secret_roll("npcroll", self.thug)
        run_secret_roll("hiddenroll", self.spy)
        field = next(iter(self.campaign.game.chart_fields))
        entry_number = self.run_action(
            "adjust", self.azure, field=field, by=self.select_variant(1, 2), audience="private"
        ).number
        self.run_action("undo", entry=entry_number, note=self.create_marker("undo"))
        self.run_action("edit-character", self.spy, version=self.campaign.head, name=self.create_marker("newname"))

    def _create_secret_content(self):
        game_master = self.get_member(self.gwen)
        viewer = self.get_viewer(self.gwen)

        def build_note_data(kind):
            return {"text": f"{self.create_marker(kind)} {self.select_variant('[[Inn]] [[Jade]]', '')}", "version": 0}

        for character_id, kinds in {
            self.azure: ("private", "game_master"),
            self.jade: ("game_master",),
            self.thug: ("shared", "game_master"),
            self.spy: ("shared", "game_master"),
        }.items():
            for kind in kinds:
                write_note(
                    viewer, self.get_character(character_id), kind, build_note_data(f"note{kind.replace('_', '')}")
                )
        for character_id, color in ((self.azure, "gold"), (self.spy, self.select_variant("red", "blue"))):
            set_portrait(viewer, self.get_character(character_id), BytesIO(build_image(color=color)))
        for part in ("story", "scene"):
            update_journal_note(game_master, part, 1, "game_master", build_note_data(f"journal{part}"))
        self._create_wiki()
        self._create_game_nights()
        self.invite = create_invite(game_master, {"role": "game_master"})
        self.markers.add(self.invite.code.lower())
        self.webhook = self.campaign.webhooks.create(
            owner=game_master, name=self.create_marker("webhook"), kind="signed", events=["rolls", "changes"], cursor=0
        )
        self.delivery = self.webhook.deliveries.create(type="entry", entry=1)

    def _create_messages(self):
        """Whispers, and texts that were erased or corrected, which nobody may read."""
        gwen, ana, rita = map(self.get_member, (self.gwen, self.ana, self.rita))
        links = self.select_variant("[[Inn]] [[Jade]] cellar", "")
        secret_picture = f"![[{self.picture_names[1]}]]"

        def say(actor, text, **data):
            return self.run_action("say", actor=actor, text=f"{text} {links} {secret_picture}", **data).number

        self.removed_markers = {f"xq{'ab'[self.variant]}{kind}" for kind in ("erased", "corrected")}
        erased, corrected = (say(self.ana, marker) for marker in sorted(self.removed_markers))
        erase_message(gwen, erased)
        update_message(ana, corrected, {"text": "We meet at the [[Inn]], not the [[Lair]]."})
        hidden_speaker = self.run_action("say", text="A voice in the dark.", character=self.spy).number
        label = self.create_marker("privatedice")
        self.run_action("roll-expression", actor=self.ana, expression="d20", label=label, audience="private")
        whisper = say(self.gwen, self.create_marker("whisperout"), to=[ana.number], character=self.jade)
        say(self.ana, self.create_marker("whisperin"), to=[gwen.number], character=self.azure)
        say(self.ana, self.create_marker("whisperplayers"), to=[rita.number])
        last_whisper = say(self.ana, "First draft", audience="private")
        update_message(ana, last_whisper, {"text": self.create_marker("whisperedit")})
        self.message_numbers = [erased, corrected, hidden_speaker, whisper, last_whisper]

    def _create_game_nights(self):
        """One planned scene is being played and has a public title. Secret entries are starred in one variant only."""
        game_master = self.get_member(self.gwen)
        notes = f"{self.create_marker('scenenotes')} {self.select_variant('[[Inn]] [[Jade]] cellar', '')}"
        fields = {"notes": notes, "pages": self.secret_page_ids}
        upcoming_fields = {"title": self.create_marker("scenetitle"), "characters": [self.spy, self.thug]}
        upcoming = create_planned_scene(game_master, fields | upcoming_fields)
        current = create_planned_scene(game_master, fields | {"title": "Ambush", "characters": [self.thug]})
        self.scene_ids = [upcoming.pk, current.pk]
        self.secret_ids += self.scene_ids
        self.run_action("start-scene", planned_scene=current.pk)
        self.run_action("set-turn-order", characters=[self.spy, self.thug, self.azure])
        self.run_action("end-session")
        for payload in self.get_log_payloads():
            is_starred = payload.audience == "table" or self.select_variant(True, False)
            set_star(self.get_viewer(self.gwen), payload.number, is_starred=is_starred)

    def _create_wiki(self):
        """Everyone reads and edits Inn. Secret texts link to it in one variant only, to detect leaked backlinks."""
        game_master, ana = self.get_member(self.gwen), self.get_member(self.ana)
        public_picture, secret_picture = (
            upload_picture(game_master, BytesIO(build_image(color=color)), name)
            for name, color in (("sign", "gold"), (self.create_marker("picture"), self.select_variant("red", "blue")))
        )

        def build_secret_text(kind):
            links = self.select_variant("[[Inn]] [[Jade]] cellar", "")
            return f"{self.create_marker(kind)} {secret_picture.markdown} {links}"

        def create_secret_page(author, kind, **fields):
            content = {"title": self.create_marker(f"{kind}title"), "text": build_secret_text(f"{kind}text")}
            labels = {"tags": [self.create_marker(f"{kind}tag")], "directory": self.create_marker(f"{kind}directory")}
            return create_page(author, content | labels | fields).pk

        inn = create_page(game_master, {"title": "Inn", "text": build_secret_text("draft"), "character": self.spy})
        public_text = f"[[Lair]] [[Jade]] {public_picture.markdown}"
        update_page(game_master, inn.pk, {"text": public_text, "audience": "table", "players_can_edit": True})
        update_page(game_master, inn.pk, {"secret_text": build_secret_text("secretpart")})
        self.secret_page_ids = [
            create_secret_page(game_master, "page", aliases=self.select_variant(["Lair"], []), character=self.thug),
            create_secret_page(game_master, "chosen", audience="chosen", readers=[ana.number]),
            create_secret_page(ana, "diary", audience="game_master"),
        ]
        self.page_ids = [inn.pk, *self.secret_page_ids]
        self.picture_names = [public_picture.name, secret_picture.name]
        self.secret_ids = [self.spy, *self.secret_page_ids, secret_picture.name]
