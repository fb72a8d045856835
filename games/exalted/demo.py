"""Demo campaign data: one Solar in each state that needs a Storyteller's decision."""

from core.schemas import Json, make_key
from journal.wiki.services import create_page
from play.demo import Demo, DemoBuilder
from rules.exalted.traits import ATTRIBUTES, FLAWS, VIRTUES

_MELEE_ATTACK_DICE = {"ability": "melee", "effect": "dice", "applies_to": "attack", "scalable": True}
_DAIKLAVE = {"name": "Orichalcum daiklave", "speed": 3, "accuracy": 2, "damage": 5, "defense": 2, "attunement": 5}


def populate_campaign(demo: DemoBuilder) -> None:
    azure = demo.create_character(
        "Azure Sky",
        actor=demo.player,
        **_build_solar_sheet("dawn", (3, 1, 2, 4), 6, "Berserk Anger", (4, 4, 3, 3, 2, 2, 2, 2, 3)),
        concept="A caravan guard who never walks away",
        nature="Bravo",
        abilities={"melee": 5, "brawl": 2, "athletics": 3, "awareness": 2, "dodge": 3, "presence": 2, "resistance": 3},
        favored={"athletics": True, "awareness": True, "dodge": True, "presence": True, "resistance": True},
        specialties=_index_by_key({"name": "Swords", "ability": "melee", "rating": 2}),
        charms=_index_by_key(
            {"name": "Excellent Strike", "cost": "1 mote a die", **_MELEE_ATTACK_DICE},
            {"name": "Dipping Swallow Defense", "cost": "2 motes", "ability": "melee", "effect": "free_defense"},
            {"name": "Ox-Body Technique"},
        ),
        backgrounds=_index_by_key({"name": "Artifact", "rating": 2, "note": "His daiklave"}),
        weapons={"daiklave": _DAIKLAVE},
        armor=_index_by_key({"name": "Breastplate", "soak_bashing": 2, "soak_lethal": 4, "mobility_penalty": 1}),
        gear=_index_by_key({"name": "Caravan master's seal"}),
        saved_rolls=_index_by_key(
            {"name": "Daiklave", "text": "dex+melee+swords+2"}, {"name": "Dodge", "text": "dex+dodge"}
        ),
        extra_levels={"minus_1": 1, "minus_2": 2},
    )
    lotus = demo.create_character(
        "Quiet Lotus",
        **_build_solar_sheet("twilight", (3, 3, 3, 3), 6, "Ascetic Drive", (1, 3, 2, 2, 2, 3, 4, 5, 3)),
        abilities={"lore": 4, "occult": 5, "medicine": 3, "investigation": 3, "awareness": 3},
    )
    ember = demo.create_character(
        "Seventh Ember",
        **_build_solar_sheet("zenith", (2, 5, 1, 3), 8, "Heart of Flint", (3, 2, 4, 5, 3, 2, 2, 2, 2)),
        abilities={"performance": 4, "presence": 5, "survival": 2, "awareness": 1},
        limit=9,
    )
    heron = demo.create_character(
        "Laughing Heron",
        **_build_solar_sheet("night", (2, 2, 1, 3), 5, "Foolhardy Contempt", (2, 5, 2, 3, 3, 3, 4, 2, 4)),
        abilities={"larceny": 5, "stealth": 4, "thrown": 3, "awareness": 4},
        weapons=_index_by_key({"name": "Throwing knife", "ability": "thrown", "damage": 2, "range": 15}),
        limit=4,
    )
    pearl = demo.create_character(
        "Pearl of the Delta",
        **_build_solar_sheet("eclipse", (4, 2, 2, 1), 6, "Heart of Tears", (2, 2, 2, 4, 4, 3, 3, 3, 3)),
        abilities={"socialize": 5, "sail": 3, "bureaucracy": 3, "awareness": 2},
        limit=6,
    )
    saved_rolls = _index_by_key({"name": "Notice", "text": "3"})
    thugs = demo.create_character(
        "Street thugs",
        npc=True,
        exalt_type="mortal",
        extra=True,
        essence=1,
        saved_rolls=saved_rolls,
        weapons=_build_stat_block_weapon("Cudgel", 4, 5, 3, "bashing"),
    )
    demo.create_character("The magistrate", npc=True, hidden=True, exalt_type="dragon_blooded", caste="fire", essence=3)

    demo.run_action(
        "roll", lotus, text="int+lore diff 3 ! the seal on the letter", faces={"roll": [10, 9, 7, 7, 5, 4, 3, 2, 1]}
    )
    demo.run_action("take-damage", heron, kind="bashing", levels=2, note="The roof gave way.")
    _roll_and_override(demo, heron, "valor", [8, 3, 2], [1], note="A dare from the dock boys.")
    _roll_and_override(demo, ember, "conviction", [9, 7, 7, 4, 2], [8], note="She lets the slaver live.")
    demo.run_action("claim-reduction", pearl, deed="Gave the whole prize to the flooded villages.", points=2)
    _start_fight(demo, azure, heron, thugs)
    demo.run_action("virtue-roll", azure, actor=demo.player, virtue="valor", faces={"virtue": [8, 7, 4, 2]})
    _write_wiki(demo)


def _write_wiki(demo: DemoBuilder) -> None:
    create_page(
        demo.player,
        {
            "title": "Nexus",
            "text": "A river city with no law but the Guild's price. [[Azure Sky]] knows its caravan yards.\n\n"
            "- [x] Find rooms\n- [ ] Learn who pays the [[Street thugs]]",
            "tags": ["place"],
        },
    )
    create_page(
        demo.game_master,
        {
            "title": "An unsigned letter",
            "text": "Leave [[Nexus]] before the new moon, and no one else need be hurt.",
            "secret_text": "[[The magistrate]] wrote it.",
            "tags": ["handout"],
        },
    )


def _start_fight(demo: DemoBuilder, azure: str, heron: str, thugs: str) -> None:
    """Play a fight up to Azure Sky's first turn."""
    captain = demo.create_character(
        "Captain Ashfall",
        npc=True,
        exalt_type="mortal",
        essence=1,
        attributes={"stamina": 3},
        weapons=_build_stat_block_weapon("Spear", 8, 7, 7, "lethal"),
        totals={"initiative": 7, "dodge": 5, "soak_bashing": 6, "soak_lethal": 4},
    )
    demo.run_action("attune", azure, actor=demo.player, item="daiklave")
    demo.run_action("roll-turn-order", characters=[heron, captain, azure, thugs], faces={"initiative": [9, 8, 3, 4]})
    knife_faces = {"attack": [10, 8, 7, 5, 4, 3, 2], "damage": [4, 2]}
    demo.run_action("attack", heron, target=thugs, weapon="throwing_knife", defense="none", faces=knife_faces)
    demo.run_action("next-turn")
    demo.run_action("attack", captain, target=heron, weapon="main", action_count=2)
    demo.run_action("next-turn")


def _build_stat_block_weapon(name: str, attack: int, damage: int, parry: int, damage_type: str) -> Json:
    figures = {"attack_total": attack, "damage": damage, "parry_total": parry, "damage_type": damage_type}
    return {"main": {"name": name, "adds_strength": False, **figures}}


def _build_solar_sheet(
    caste: str, virtues: tuple[int, ...], willpower: int, flaw: str, attributes: tuple[int, ...]
) -> Json:
    return {
        "caste": caste,
        "virtues": dict(zip(VIRTUES, virtues, strict=True)),
        "willpower": willpower,
        "flaw": {"name": flaw, "virtue": FLAWS[flaw]},
        "attributes": dict(zip(ATTRIBUTES, attributes, strict=True)),
    }


def _index_by_key(*items: Json) -> Json:
    return {make_key(item["name"]): item for item in items}


def _roll_and_override(
    demo: DemoBuilder, character: str, virtue: str, virtue_faces: list[int], limit_faces: list[int], *, note: str
) -> None:
    demo.run_action("virtue-roll", character, virtue=virtue, faces={"virtue": virtue_faces})
    demo.run_action("override-virtue", character, faces={"limit": limit_faces}, note=note)


DEMO = Demo("exalted", "The Circle at Nexus", {}, populate_campaign)
