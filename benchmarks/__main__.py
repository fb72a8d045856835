"""Run through `scripts/benchmark`."""

import argparse
import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import server_metrics
from benchmarks.baseline_runner import measure_baseline
from benchmarks.bulk_operations import time_bulk_operations
from benchmarks.cases import CASES
from benchmarks.context import BenchmarkContext, Scale
from benchmarks.discord_commands import measure_command_round_trip
from benchmarks.fixtures import EXALTED, LEGENDS, create_campaign_fixture, run_orm_task
from benchmarks.largest_input import measure_largest_input
from benchmarks.latency import time_cases
from benchmarks.report import print_header
from benchmarks.round_trips import measure_round_trips
from tests.support.server import Server, create_database

FULL_SCALE = Scale(sample_count=100, entry_count=10_000, streamed_campaign_count=200, streamed_roll_count=600)
QUICK_SCALE = Scale(sample_count=3, entry_count=100, streamed_campaign_count=2, streamed_roll_count=6)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description="On PostgreSQL too, if DATABASE_URL is set.")
    parser.add_argument("--quick", action="store_true", help="use minimal sizes, as a smoke test")
    parser.add_argument("--round-trips", action="store_true", help="measure only the round trips in a browser")
    arguments = parser.parse_args()
    scale = QUICK_SCALE if arguments.quick else FULL_SCALE
    postgresql_url = os.environ.pop("DATABASE_URL", None)
    run_browser_benchmark(scale)
    if arguments.round_trips:
        return
    run_benchmarks("SQLite", scale)
    if postgresql_url:
        with create_database(postgresql_url) as url:
            run_benchmarks("PostgreSQL", scale, DATABASE_URL=url)


def run_browser_benchmark(scale: Scale) -> None:
    with TemporaryDirectory() as directory:
        server = Server(Path(directory))
        with server.cleanups:
            measure_round_trips(server.start(), min(scale.sample_count, 15))


def run_benchmarks(database: str, scale: Scale, **variables: str) -> None:
    with ExitStack() as cleanups:
        server = Server(
            Path(cleanups.enter_context(TemporaryDirectory())), BRINK_WEBHOOK_HOSTS="127.0.0.1", **variables
        )
        cleanups.enter_context(server.cleanups)
        server.start()
        campaigns = {
            system: [create_campaign_fixture(server, system, scale.entry_count, size_factor) for size_factor in (1, 10)]
            for system in (EXALTED, LEGENDS)
        }
        run_orm_task(server, "analyze_database")

        baseline = measure_baseline(scale.sample_count * 3)
        print(f"\n## {database}\n")
        print(f"Baseline: create {baseline.create_ms:.2f} ms, list {baseline.list_ms:.2f} ms,", end=" ")
        print(f"{baseline.creates_per_second:.0f} creates a second for 16 clients.")
        context = BenchmarkContext(server, baseline, scale)
        typical_campaign = campaigns[EXALTED][0]
        time_cases(context, CASES, campaigns)

        print_header("Measure", "Figure", "Target")
        server_metrics.measure_concurrent_rolls(context, typical_campaign)
        server_metrics.measure_webhook_latency(context, typical_campaign, "signed", "a signed webhook")
        server_metrics.measure_webhook_latency(context, typical_campaign, "discord", "a Discord webhook")
        server_metrics.measure_page_size(typical_campaign, "Exalted")
        server_metrics.measure_page_size(campaigns[LEGENDS][0], "Rising Legends")
        server_metrics.measure_restart_time(server)
        server_metrics.measure_stream_latency(context)
        measure_command_round_trip(context, typical_campaign)
        server.start()  # Reset peak memory, so that it reflects only the bulk operations.
        time_bulk_operations(
            context,
            campaigns[EXALTED] + campaigns[LEGENDS],
            other_campaign=create_campaign_fixture(server, EXALTED, 100),
        )
        server.stop()
        server.start()
        measure_largest_input(context)


if __name__ == "__main__":
    main()
