"""The latency cases. Each runs its untimed setup and returns the one request to time."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO
from typing import Any, Literal

from PIL import Image

from benchmarks.client import Request, RequestError, attach_file, build_api_request, build_page_request
from benchmarks.fixtures import EXALTED, LEGENDS, BenchmarkCampaign
from benchmarks.workloads import FIGHTER_SHEET, SOLAR_SHEET
from tests.support.server import ROOT

type RequestBuilder = Callable[..., Request]

_SWORDSMAN_GEAR: dict[str, Any] = {
    "weapons": {"sword": {"name": "Sword", "speed": 4, "accuracy": 3, "damage": 5, "defense": 2}},
    "armor": {"mail": {"name": "Mail", "soak_bashing": 3, "soak_lethal": 4}},
}


@dataclass(frozen=True)
class Case:
    name: str
    system: str
    build_request: Callable[[BenchmarkCampaign, RequestBuilder], Request]
    baseline_operation: Literal["create", "list"]
    target_ratio: float | None = None
    interfaces: tuple[RequestBuilder, ...] = (build_page_request, build_api_request)
    use_fewer_samples: bool = False
    """The case is slow or creates characters, so it takes a tenth of the samples."""
    scales_with_size: bool = False
    """The case reads every entry or character, so the large campaign is checked against `target_ratio` instead."""


def _make_character_action_case(action: str, **data: Any) -> Callable[[BenchmarkCampaign, RequestBuilder], Request]:
    return lambda campaign, build_request: build_request(
        campaign.player, f"{campaign.pick_character_path()}actions/{action}/", data
    )


def _prepare_virtue_override(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    character_id = campaign.get_or_create_character(
        "Serene", willpower=10, virtues=dict.fromkeys(SOLAR_SHEET["virtues"], 3)
    )
    character_path = f"characters/{character_id}/"
    campaign.run_action(character_path, "adjust", field="temporary_willpower", by=1)
    campaign.run_action(character_path, "adjust", field="limit", by=-1, note="Rest")
    with suppress(RequestError):  # Already compelled.
        campaign.run_action(character_path, "virtue-roll", virtue="valor", faces={"virtue": [9, 9, 9]})
    return build_request(campaign.game_master, f"{character_path}actions/override-virtue/", {})


def _prepare_attack(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    attacker = campaign.get_or_create_character("Duellist", **FIGHTER_SHEET)
    target = campaign.random.choice(campaign.npcs)
    return build_request(
        campaign.game_master, f"characters/{attacker}/actions/attack/", {"target": target, "item": "mace"}
    )


def _prepare_exalted_attack(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    attacker = campaign.get_or_create_character("Swordsman", **SOLAR_SHEET | _SWORDSMAN_GEAR)
    target = campaign.get_or_create_character("Bodyguard", npc=True, **_SWORDSMAN_GEAR)
    with suppress(RequestError):  # Not wounded.
        campaign.run_action(f"characters/{target}/", "heal-damage", kind="lethal", levels=7)
    return build_request(
        campaign.game_master, f"characters/{attacker}/actions/attack/", {"target": target, "weapon": "sword"}
    )


def _start_large_fight(campaign: BenchmarkCampaign) -> None:
    """Start a 2nd edition fight of 40, unless it is under way."""
    if not campaign.get_json(f"{campaign.path}turns/")["round"]:
        settings = build_api_request(campaign.game_master, campaign.path, {"combat_rules": "2e"})
        campaign.request_json(replace(settings, method="PATCH"))
        guards = [campaign.get_or_create_character(f"Guard {index}", npc=True, **_SWORDSMAN_GEAR) for index in range(4)]
        fighters = [*campaign.party[:6], *campaign.npcs[:30], *guards]
        campaign.run_action(campaign.path, "roll-turn-order", characters=fighters)


def _prepare_large_fight_dashboard(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    _start_large_fight(campaign)
    campaign.run_action(campaign.path, "next-turn")
    return build_request(campaign.game_master, campaign.path)


def _prepare_large_fight_turn(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    _start_large_fight(campaign)
    return build_request(campaign.game_master, f"{campaign.path}actions/next-turn/", {})


def _prepare_burst(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    giant = campaign.get_or_create_character("Giant", npc=True, size=6, grit={"maximum": 900})
    return build_request(campaign.game_master, f"characters/{giant}/actions/damage/", {"dice": 8, "area": "burst"})


def _prepare_area_effect(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    return build_request(
        campaign.game_master, f"{campaign.path}actions/area-effect/", {"dice": 6, "targets": campaign.npcs[:20]}
    )


def _prepare_undo(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    campaign.modify_character()
    return build_request(campaign.game_master, f"{campaign.path}actions/undo/", {"entry": campaign.last_entry_number})


def _prepare_large_sheet(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    charms = {f"charm_{number}": {"name": f"Charm {number}", "cost": "3 motes"} for number in range(100)}
    return build_request(
        campaign.game_master,
        campaign.modify_character(
            f"characters/{campaign.get_or_create_character('Elder', **SOLAR_SHEET | {'charms': charms})}/"
        ),
    )


def _prepare_odds(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    query = f"dice={campaign.random.randint(50, 70)}&difficulty={campaign.random.randint(1, 40)}"
    return build_request(campaign.player, f"{campaign.pick_character_path()}questions/roll-odds/?{query}")


def _make_campaign_action_case(action: str, **data: Any) -> Callable[[BenchmarkCampaign, RequestBuilder], Request]:
    return lambda campaign, build_request: build_request(
        campaign.game_master, f"{campaign.path}actions/{action}/", data
    )


def _prepare_message(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    text = f"We owe the *Guild* {campaign.random.random()} talents, and they know where we sleep."
    return build_request(campaign.player, f"{campaign.path}actions/say/", {"text": text})


def _prepare_rest(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    for character_id in campaign.party[:6]:
        campaign.run_action(f"characters/{character_id}/", "adjust", field="health.lethal", by=2)
        campaign.run_action(f"characters/{character_id}/", "adjust", field="temporary_willpower", by=-2)
    return build_request(
        campaign.game_master, f"{campaign.path}actions/advance-time/", {"days": 7, "activity": "resting"}
    )


def _prepare_purchase(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    path = f"characters/{campaign.get_or_create_character('Student', experience={'awarded': 100_000})}/"
    with suppress(RequestError):  # Already at that rating.
        version = campaign.get_json(path)["version"]
        campaign.run_action(path, "edit-character", version=version, sheet={"virtues": {"valor": 1}})
    return build_request(campaign.game_master, f"{path}actions/buy-trait/", {"trait": "virtues.valor"})


def _prepare_next_turn(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    with suppress(RequestError):  # Already in that order.
        campaign.run_action(campaign.path, "set-turn-order", characters=campaign.party[:6] + campaign.npcs[-6:])
    return build_request(campaign.game_master, f"{campaign.path}actions/next-turn/", {})


def _prepare_character_edit(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    character_path = campaign.pick_character_path()
    edit = {"version": campaign.get_json(character_path)["version"], "name": f"Hero {campaign.random.random()}"}
    return build_request(campaign.player, f"{character_path}actions/edit-character/", edit)


def _prepare_note_edit(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    path = f"{campaign.pick_character_path()}notes/private/"
    text = f"Owes *{campaign.random.random()}* talents to the Guild.\n\n" * 50
    request = build_request(campaign.player, path, {"text": text, "version": campaign.get_json(path)["version"]})
    return replace(request, method="PATCH") if build_request is build_api_request else request


def _prepare_wiki_page(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    """Edit the page first, so that its HTML is not cached."""
    path = f"{campaign.path}wiki/{campaign.random.choice(campaign.wiki_page_ids)}/"
    text = f"{campaign.get_json(path)['text']} {campaign.random.randrange(10)}"
    campaign.request_json(replace(build_api_request(campaign.game_master, path, {"text": text}), method="PATCH"))
    return build_request(campaign.player, path)


def _prepare_portrait_upload(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    return attach_file(
        build_request(campaign.player, f"{campaign.pick_character_path()}portrait/", {}), "photo.jpg", _build_photo()
    )


@cache
def _build_photo() -> bytes:
    """Return a 12-megapixel JPEG, the size of a phone photo."""
    file = BytesIO()
    Image.merge("RGB", [Image.effect_noise((200, 150), 60) for _ in "RGB"]).resize((4000, 3000)).save(file, "JPEG")
    return file.getvalue()


def _prepare_character_import(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
    request = build_request(campaign.game_master, f"{campaign.path}characters/import/?npc=true", {})
    file_path = ROOT / "tests/characters/files/heron.ecg"
    return attach_file(request, file_path.name, file_path.read_bytes(), **{"save": "", "as-0": "npc"})


def _make_read_case(path: str, *, by_player: bool = False) -> Callable[[BenchmarkCampaign, RequestBuilder], Request]:
    def prepare_request(campaign: BenchmarkCampaign, build_request: RequestBuilder) -> Request:
        character_path = campaign.modify_character()
        formatted_path = path.format(
            campaign=campaign.path,
            character=character_path,
            character_id=character_path.split("/")[1],
            entry_number=campaign.random.randint(60, campaign.entry_count),
        )
        return build_request(campaign.player if by_player else campaign.game_master, formatted_path)

    return prepare_request


CASES = [
    Case(
        "Exalted roll",
        EXALTED,
        _make_character_action_case("roll", attribute="dexterity", ability="melee"),
        "create",
        4,
    ),
    Case(
        "Roll box line", EXALTED, _make_character_action_case("roll", text="/r dex+melee+2 diff 3 ! feint"), "create", 4
    ),
    Case("Roll of 200 dice", EXALTED, _make_character_action_case("roll", dice=200), "create", 4),
    Case("Override a Virtue", EXALTED, _prepare_virtue_override, "create", 4),
    Case("Undo", EXALTED, _prepare_undo, "create", 5),
    Case("Skill roll", LEGENDS, _make_character_action_case("skill-roll", skill="observe", dl=8), "create", 4),
    Case("Attack, all rules on", LEGENDS, _prepare_attack, "create", 7),
    Case("Exalted attack", EXALTED, _prepare_exalted_attack, "create", 7),
    Case("Burst on a size 6 creature", LEGENDS, _prepare_burst, "create", 5),
    Case("Area effect on 20 targets", LEGENDS, _prepare_area_effect, "create"),
    Case("Edit a character", EXALTED, _prepare_character_edit, "create", 5),
    Case("Next turn", LEGENDS, _prepare_next_turn, "create", 5),
    Case(
        "End the scene",
        EXALTED,
        _make_campaign_action_case("end-scene"),
        "create",
        5,
        use_fewer_samples=True,
        scales_with_size=True,
    ),
    Case(
        "Advance a day",
        LEGENDS,
        _make_campaign_action_case("advance-time", days=1),
        "create",
        5,
        use_fewer_samples=True,
        scales_with_size=True,
    ),
    Case(
        "A week's rest for the party", EXALTED, _prepare_rest, "create", use_fewer_samples=True, scales_with_size=True
    ),
    Case("Buy a trait", EXALTED, _prepare_purchase, "create", 5),
    Case("Write a note", EXALTED, _prepare_note_edit, "create", 5),
    Case("Portrait from a phone's photo", EXALTED, _prepare_portrait_upload, "create", use_fewer_samples=True),
    Case("Exalted character", EXALTED, _make_read_case("{character}", by_player=True), "list", 3),
    Case("Character with 100 Charms", EXALTED, _prepare_large_sheet, "list", 3),
    Case("Rising Legends character", LEGENDS, _make_read_case("{character}", by_player=True), "list", 3),
    Case("Exalted dashboard", EXALTED, _make_read_case("{campaign}"), "list", 5, (build_page_request,)),
    Case("Rising Legends dashboard", LEGENDS, _make_read_case("{campaign}"), "list", 5, (build_page_request,)),
    Case("Exalted log", EXALTED, _make_read_case("{campaign}log/"), "list", 5),
    Case("Rising Legends log", LEGENDS, _make_read_case("{campaign}log/", by_player=True), "list", 5),
    Case("Log, deep page", EXALTED, _make_read_case("{campaign}log/?before={entry_number}", by_player=True), "list", 5),
    Case("Log, one character", EXALTED, _make_read_case("{campaign}log/?character={character_id}"), "list", 5),
    Case("Log, botches", EXALTED, _make_read_case("{campaign}log/?outcome=botch"), "list", 5),
    Case("Why is Limit so", EXALTED, _make_read_case("{character}why/limit/", by_player=True), "list", 5),
    Case("Cast", EXALTED, _make_read_case("{campaign}characters/"), "list", 5),
    Case("Journal", EXALTED, _make_read_case("{campaign}journal/"), "list", 5),
    Case("Recap", EXALTED, _make_read_case("{campaign}stories/1/recap/"), "list", interfaces=(build_api_request,)),
    Case("Wiki page", EXALTED, _prepare_wiki_page, "list", 5),
    *(
        Case(
            f"Search, {name}",
            EXALTED,
            _make_read_case(f"{{campaign}}search/?q={terms}", by_player=by_player),
            "list",
            25,
            use_fewer_samples=True,
            scales_with_size=True,
        )
        for name, terms, by_player in [
            ("no match", "zebra", False),
            ("in every page and most entries", "hero", True),
            ("only inside words", "ice", True),
        ]
    ),
    Case("People", EXALTED, _make_read_case("{campaign}members/"), "list", 5),
    Case("Odds for 50 to 70 dice", EXALTED, _prepare_odds, "list", 3),
    Case(
        "Text search, no match",
        EXALTED,
        _make_read_case("{campaign}log/?q=zebra", by_player=True),
        "list",
        50,
        use_fewer_samples=True,
        scales_with_size=True,
    ),
    Case(
        "Charts",
        EXALTED,
        _make_read_case("{campaign}log/charts/"),
        "list",
        50,
        (build_page_request,),
        use_fewer_samples=True,
        scales_with_size=True,
    ),
    Case(
        "Charts",
        EXALTED,
        _make_read_case("{campaign}charts/"),
        "list",
        50,
        (build_api_request,),
        use_fewer_samples=True,
        scales_with_size=True,
    ),
    Case(
        "Fairness",
        EXALTED,
        _make_read_case("{campaign}log/fairness/", by_player=True),
        "list",
        50,
        (build_page_request,),
        use_fewer_samples=True,
        scales_with_size=True,
    ),
    Case(
        "Fairness",
        EXALTED,
        _make_read_case("{campaign}fairness/", by_player=True),
        "list",
        50,
        (build_api_request,),
        use_fewer_samples=True,
        scales_with_size=True,
    ),
    Case(
        "Make an NPC",
        EXALTED,
        _make_campaign_action_case("create-character", name="Bandit", npc=True),
        "create",
        5,
        use_fewer_samples=True,
    ),
    Case("Import a character", EXALTED, _prepare_character_import, "create", use_fewer_samples=True),
    # After the reads, whose latest entries they would otherwise replace.
    Case("Say a message", EXALTED, _prepare_message, "create", 4),
    Case("Roll any dice", EXALTED, _make_campaign_action_case("roll-expression", expression="3d6+2"), "create", 4),
    Case("Log, only talk", EXALTED, _make_read_case("{campaign}log/?kind=talk", by_player=True), "list", 5),
    Case("Log, only rolls", EXALTED, _make_read_case("{campaign}log/?kind=rolls", by_player=True), "list", 5),
    # These come last, because the fight stays under way.
    Case("Dashboard, fight of 40", EXALTED, _prepare_large_fight_dashboard, "list", 5, (build_page_request,)),
    Case("Next turn, fight of 40", EXALTED, _prepare_large_fight_turn, "create", 5),
]
