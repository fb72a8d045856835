"""Demo campaign: a party in round 2 of a Conflict, with every Realistic Mode rule enabled and in use."""

from core.schemas import Json
from journal.wiki.services import create_page
from play.demo import Demo, DemoBuilder
from rules.rising_legends.options import REALISTIC_RULES


def populate_campaign(demo: DemoBuilder) -> None:
    maren, tobin, ilse, corvo = _create_party(demo)
    bandit_sheet: Json = {
        "skills": {"martial": 2, "endure": 2},
        "items": {"cudgel": _build_weapon("martial", 4, "bashing", 2)},
    }
    first_bandit, second_bandit = (
        demo.create_character(f"Bandit {number}", npc=True, physical_reduction=1, **bandit_sheet) for number in (1, 2)
    )
    wyrm = demo.create_character(
        "Quarry wyrm",
        npc=True,
        skills={"athletics": 3, "endure": 4, "martial": 3},
        size=2,
        physical_reduction=3,
        severe_threshold=5,
        body="unusual",
        parts={"maw": {"faces": [11, 12]}, "coils": {"faces": [4, 5, 6, 7, 8, 9, 10]}, "tail": {"faces": [1, 2, 3]}},
        items={"fangs": _build_weapon("martial", 6, "stabbing", 5) | {"maintained_daily": True}},
    )
    demo.create_character("The foreman's ghost", npc=True, hidden=True, abilities={"cause_insanity": {}})

    demo.run_action("advance-time", days=9, note="The road north.")
    demo.run_action("maintain", tobin)
    demo.run_action("gather-material", tobin, environment="quarry", bulk=2)
    demo.run_action("craft-camouflage", tobin, concealment=4, environment="quarry", faces={"craft": [10, 3]})
    sanity_faces = {"event": [4, 7, 10, 11, 2, 5], "defense": [5, 9, 3, 2], "damage": [2, 3, 11, 6, 8, 9]}
    demo.run_action(
        "shared-sanity-event", targets=[maren, corvo], tier=3, faces=sanity_faces, note="What lies under the water."
    )

    priority_faces = {"priority": [11, 4, 9, 7, 2, 6, 8, 5, 3]}
    demo.run_action(
        "roll-turn-order",
        characters=[maren, tobin, ilse, corvo, first_bandit, second_bandit, wyrm],
        faces=priority_faces,
    )
    mace_faces = {"attack": [11, 5, 7], "defense": [4], "damage": [3, 6, 8, 9, 12], "part": [9], "wear": [8, 4]}
    demo.run_action("attack", maren, target=second_bandit, item="mace", faces=mace_faces)
    demo.run_action("next-turn")
    shortbow_faces = {"attack": [10, 8, 2], "defense": [6], "damage": [5, 7, 4, 9], "part": [6]}
    demo.run_action("attack", tobin, target=first_bandit, item="shortbow", faces=shortbow_faces)
    demo.run_action("next-turn")
    magic_faces = {"attack": [3, 8, 6, 5], "defense": [7], "damage": [4, 6, 11, 3], "part": [2]}
    demo.run_action("attack", ilse, target=first_bandit, skill="magic", damage=4, damage_type="fire", faces=magic_faces)
    demo.run_action("use-ability", ilse, ability="ward", note="She holds the ward over the cart.")
    demo.run_action("next-turn", faces={"sanity": [11]})
    demo.run_action("next-turn")
    demo.run_action("next-turn")
    cudgel_faces = {"attack": [9, 3], "defense": [5], "damage": [1, 2, 8, 10], "part": [3], "focus": [7, 2, 4]}
    demo.run_action("attack", second_bandit, target=ilse, item="cudgel", faces=cudgel_faces)
    demo.run_action("next-turn")
    fangs_faces = {"attack": [12, 6, 2], "defense": [7, 3], "damage": [5, 6, 7, 9, 10, 2], "part": [8]}
    demo.run_action("attack", wyrm, target=maren, item="fangs", faces=fangs_faces)
    demo.run_action("next-turn")
    _write_wiki(demo)


def _write_wiki(demo: DemoBuilder) -> None:
    create_page(
        demo.player,
        {
            "title": "The quarry",
            "text": "Nine days north, and flooded. The [[Quarry wyrm]] nests in it.\n\n"
            "- [x] Reach the water\n- [ ] Find out where the crew went",
            "tags": ["place"],
        },
    )
    create_page(
        demo.game_master,
        {
            "title": "A page from the ledger",
            "text": "Twelve went down into [[The quarry]] this morning. I paid thirteen at dusk.",
            "secret_text": "[[The foreman's ghost]] still keeps the count.",
            "tags": ["handout"],
        },
    )


def _create_party(demo: DemoBuilder) -> list[str]:
    maren = demo.create_character(
        "Maren Holt",
        actor=demo.player,
        skills={"athletics": 2, "endure": 3, "martial": 3, "elude": 2, "poise": 2, "zeal": 2},
        physical_reduction=2,
        severe_threshold=4,
        training_limit=4,
        luck=2,
        abilities={"shield_wall": {"text": "An ally beside her gets +2 to defend."}},
        items={"mace": _build_weapon("martial", 5, "bashing", 4), "scale_coat": {"kind": "armor", "reduction": 5}},
    )
    tobin = demo.create_character(
        "Tobin Reed",
        skills={"nimble": 3, "elude": 3, "tools": 2, "nature": 3, "observe": 2},
        items={
            "shortbow": _build_weapon("nimble", 4, "stabbing", 2) | {"ammunition": "arrows"},
            "arrows": {"kind": "ammunition", "quantity": 12, "durability": 2},
        },
    )
    ilse = demo.create_character(
        "Ilse of the Ford",
        skills={"magic": 4, "poise": 3, "zeal": 2, "observe": 2},
        abilities={"ward": {"text": "Arrows turn aside from what it covers.", "cost": 2, "duration": "focus"}},
        reductions={"fire": 2},
    )
    corvo = demo.create_character(
        "Corvo",
        skills={"guile": 3, "nimble": 2, "elude": 2, "poise": 2},
        resolve_injury=2,
        items={"knife": _build_weapon("nimble", 3, "stabbing", 3) | {"maintained_daily": True}},
    )
    return [maren, tobin, ilse, corvo]


def _build_weapon(skill: str, damage: int, damage_type: str, reduction: int) -> Json:
    return {"kind": "weapon", "skill": skill, "damage": damage, "damage_type": damage_type, "reduction": reduction}


DEMO = Demo(
    "rising_legends",
    "The Drowned Quarry",
    {"realistic_rules": list(REALISTIC_RULES), "ailment_rules": True},
    populate_campaign,
)
