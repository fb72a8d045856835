"""Fills one campaign to its limits, and measures another campaign's rolls while four clients read it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import count

from PIL import Image

from benchmarks.bulk_operations import build_operations, time_with_concurrent_rolls
from benchmarks.client import HTTPClient, Request, RequestError, attach_file, build_api_request, build_page_request
from benchmarks.context import BenchmarkContext
from benchmarks.fixtures import EXALTED, BenchmarkCampaign, create_campaign_fixture
from benchmarks.report import format_result, print_header, print_row
from tests.support.large_sheets import build_charms

MAX_ROLL_MS = 250
MAX_MEMORY_MIB = 500
CLIENT_COUNT = 4
DENSE_PARTY_SIZE = 20
MAX_LIST_LENGTH = 500
MAX_NOTE_LENGTH = 50_000
EXPENSIVE_MARKDOWN = {
    "shared": "|a" * 250 + "\n" + "|-" * 250 + "\n" + "x\n" * 260 + "\n",
    "private": "[",
    "game_master": ">" * 19 + "a\n",
}


def measure_largest_input(context: BenchmarkContext) -> None:
    """The server must have just started, and have no rate limit."""
    campaign, other_campaign = (create_campaign_fixture(context.server, EXALTED, 100) for _ in range(2))
    print_header(
        "Largest legal input", f"Another table's slowest roll ({MAX_ROLL_MS} ms)", f"Peak ({MAX_MEMORY_MIB} MiB)"
    )
    for name, operation in _build_cases(context, campaign).items():
        slowest_ms = max(time_with_concurrent_rolls(operation, other_campaign)[1])
        peak_mib = context.get_peak_memory()
        print_row(
            name,
            format_result(f"{slowest_ms:.0f} ms", slowest_ms <= MAX_ROLL_MS),
            format_result(f"{peak_mib:.0f} MiB", peak_mib <= MAX_MEMORY_MIB),
        )


def _build_cases(context: BenchmarkContext, campaign: BenchmarkCampaign) -> dict[str, Callable[[], object]]:
    account = campaign.game_master
    character_id = campaign.get_or_create_character("Tome", charms=build_charms(250))
    character_path = f"characters/{character_id}/"
    for kind, pattern in EXPENSIVE_MARKDOWN.items():
        note = {"text": (pattern * MAX_NOTE_LENGTH)[:MAX_NOTE_LENGTH], "version": 0}
        campaign.request_json(
            replace(build_api_request(account, f"{character_path}notes/{kind}/", note), method="PATCH")
        )
    small_items = {f"item_{index}": {"name": f"Item {index}"} for index in range(MAX_LIST_LENGTH)}
    dense_sheet = dict.fromkeys(("charms", "backgrounds", "gear", "crafts"), small_items)
    dense_path = f"characters/{campaign.get_or_create_character('Hoarder', **dense_sheet)}/"
    for index in range(DENSE_PARTY_SIZE - 1):
        campaign.get_or_create_character(f"Hoarder {index}", **dense_sheet)
    award_experience = partial(campaign.run_action, campaign.path, "award-experience", points=1)
    picture = BytesIO()
    Image.new("RGBA", (5_000, 5_000), (200, 30, 30, 128)).save(picture, "PNG")

    def send_concurrently(request: Request) -> Callable[[], object]:
        def send_request(_: int) -> None:
            HTTPClient(context.server.port).send_request(request)

        def run_clients() -> None:
            with ThreadPoolExecutor(CLIENT_COUNT) as pool:
                list(pool.map(send_request, range(2 * CLIENT_COUNT)))

        return run_clients

    upload = attach_file(build_api_request(account, f"{character_path}portrait/", {}), "large.png", picture.getvalue())
    return {
        "Copy a sheet of 2,000 items": lambda: campaign.run_action(dense_path, "copy-character", copies=7),
        f"Award experience to {DENSE_PARTY_SIZE} such sheets": award_experience,
        "Read a sheet of 2,000 items": send_concurrently(build_page_request(account, dense_path)),
        "Create the largest sheets, up to the campaign's quota": lambda: _fill_campaign(campaign),
        "Rewrite the largest sheet": lambda: _rewrite_sheet(campaign, character_path, context.scale.sample_count),
        "Read the most expensive notes": send_concurrently(build_page_request(account, f"{character_path}notes/")),
        "Read the character page": send_concurrently(build_page_request(account, character_path)),
        "Read the dashboard": send_concurrently(build_page_request(account, campaign.path)),
        "Read the log page": send_concurrently(build_page_request(account, f"{campaign.path}log/")),
        "List 500 entries": send_concurrently(build_api_request(account, f"{campaign.path}log/?limit=500")),
        "List 500 characters": send_concurrently(build_api_request(account, f"{campaign.path}characters/?limit=500")),
        "Upload pictures of 25 million pixels": send_concurrently(upload),
        **build_operations(context.server, campaign),
    }


def _fill_campaign(campaign: BenchmarkCampaign) -> None:
    sheet = {"charms": build_charms(250)}
    try:
        for index in count():
            campaign.run_action(
                campaign.path, "create-character", name=f"Tome {index}", npc=True, copies=4, sheet=sheet
            )
    except RequestError as error:
        if "sheets would total" not in str(error):
            raise


def _rewrite_sheet(campaign: BenchmarkCampaign, character_path: str, edit_count: int) -> None:
    for index in range(edit_count):
        version = campaign.get_json(character_path)["version"]
        sheet = {"charms": build_charms(250, "bc"[index % 2])}
        campaign.run_action(character_path, "edit-character", version=version, sheet=sheet)
