"""Times operations that process a whole log, while another campaign rolls ten times per second."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from benchmarks.client import compute_p95
from benchmarks.context import BenchmarkContext
from benchmarks.fixtures import EXALTED, LEGENDS, BenchmarkCampaign
from benchmarks.report import format_result, print_header, print_row
from tests.support.server import Server

MIN_ENTRIES_PER_SECOND = 10_000
GAME_TITLES = {EXALTED: "Exalted", LEGENDS: "Rising Legends"}


def time_bulk_operations(
    context: BenchmarkContext, campaigns: list[BenchmarkCampaign], other_campaign: BenchmarkCampaign
) -> None:
    columns = (f"Entries a second (target {MIN_ENTRIES_PER_SECOND:,})", "Peak memory", "Another table's rolls, p95")
    print_header("Job", "Game", "Entries", *columns)
    for campaign in campaigns:
        entry_count = campaign.get_json(campaign.path)["head"]
        for name, operation in build_operations(context.server, campaign).items():
            seconds, roll_durations = time_with_concurrent_rolls(operation, other_campaign)
            speed = format_result(f"{entry_count / seconds:,.0f}", entry_count / seconds >= MIN_ENTRIES_PER_SECOND)
            memory = f"{context.get_peak_memory():.0f} MiB"
            print_row(
                name,
                GAME_TITLES[campaign.system],
                f"{entry_count:,}",
                speed,
                memory,
                f"{compute_p95(roll_durations):.0f} ms",
            )


def build_operations(server: Server, campaign: BenchmarkCampaign) -> dict[str, Callable[[], object]]:
    client = server.create_api_client(campaign.game_master)
    file = server.log.with_name("campaign.zip")
    return {
        "Export": lambda: file.write_bytes(client.get(f"{campaign.path}export/").raise_for_status().content),
        "Import": lambda: client.post("campaigns/import/", files={"file": file.read_bytes()}).raise_for_status(),
        "Verify the chain": lambda: client.get(f"{campaign.path}proof/check/").raise_for_status(),
        "CSV": lambda: client.get(f"{campaign.path}log/export/").raise_for_status(),
    }


def time_with_concurrent_rolls(
    operation: Callable[[], object], other_campaign: BenchmarkCampaign
) -> tuple[float, list[float]]:
    """Run `operation` while rolling in `other_campaign`. Return its duration in seconds and each roll's in ms."""
    with ThreadPoolExecutor(1) as pool:
        started = time.perf_counter()
        roll_durations: list[float] = []
        future = pool.submit(operation)
        while len(roll_durations) < 2 or not future.done():
            other_campaign.run_action(other_campaign.pick_character_path(), "roll", dice=8)
            roll_durations.append(other_campaign.client.last_duration_ms)
            wait([future], timeout=0.1)
        future.result()
    return time.perf_counter() - started, roll_durations
