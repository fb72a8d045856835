"""Server-wide measurements: throughput, stream and webhook latency, page size and start-up time."""

import asyncio
import re
import statistics
import time
from dataclasses import replace
from functools import partial
from urllib.parse import urljoin

from benchmarks.client import Request, build_api_request, build_page_request, compute_p95
from benchmarks.concurrency import CLIENT_COUNT, StreamedCampaign, measure_stream_delays, measure_throughput
from benchmarks.context import BenchmarkContext
from benchmarks.fixtures import EXALTED, USERNAMES, BenchmarkCampaign, run_orm_task
from benchmarks.report import format_result, print_row
from tests.support.server import Account, Server
from tests.webhooks.mock_server import run_mock_webhook_server


def measure_concurrent_rolls(context: BenchmarkContext, campaign: BenchmarkCampaign) -> None:
    def build_roll_request(client_index: int) -> Request:
        return build_api_request(
            campaign.game_master, f"characters/{campaign.party[client_index % 6]}/actions/roll/", {"dice": 8}
        )

    throughput = measure_throughput(context.server.port, build_roll_request, context.scale.sample_count)
    ratio = throughput.requests_per_second / context.baseline.creates_per_second
    min_ratio = 0.25 / context.target_multiplier
    rate = throughput.requests_per_second
    result_text = f"{rate:.0f} a second ({ratio:.2f} of the baseline's), {throughput.failure_count} failed"
    is_met = ratio >= min_ratio and not throughput.failure_count
    print_row(f"Rolls by {CLIENT_COUNT} clients", format_result(result_text, is_met), f"{min_ratio:.2f}, none failed")


def measure_stream_latency(context: BenchmarkContext) -> None:
    """Measure roll-to-HTML latency with one dashboard and four character pages open per campaign."""
    server = context.server
    scale = context.scale
    accounts = [server.get_account(name) for name in USERNAMES]
    campaigns = []
    for _ in range(scale.streamed_campaign_count):
        campaign_id, party, _ = run_orm_task(server, "seed_campaign", EXALTED, USERNAMES, 6, 0, 60)
        paths = [f"campaigns/{campaign_id}/", *(f"characters/{character_id}/" for character_id in party[:4])]
        pages = [build_page_request(account, path) for account, path in zip(accounts, paths, strict=True)]
        streams = [
            build_page_request(account, f"live/?campaign={campaign_id}&page={campaign_id}+/{path}")
            for account, path in zip(accounts, paths, strict=True)
        ]
        campaigns.append(StreamedCampaign(streams, pages, partial(_build_roll_request, accounts[1], paths[1])))
    delays = asyncio.run(measure_stream_delays(server.port, campaigns, scale.streamed_roll_count, rolls_per_second=25))
    missed_count = scale.streamed_roll_count * len(accounts) - len(delays)
    ratio = compute_p95(delays) / context.baseline.create_ms
    result_text = f"{_format_latencies(delays)} ({ratio:.0f} × create), {missed_count} missed"
    name = f"Roll to updated HTML, {len(campaigns) * len(accounts):,} streams, 25 rolls a second"
    max_ratio = 25 * context.target_multiplier
    print_row(name, format_result(result_text, ratio <= max_ratio and not missed_count), f"{max_ratio:g} × create")
    peak = context.get_peak_memory()
    print_row("Peak memory with those streams", format_result(f"{peak:.0f} MiB", peak <= 250), "250 MiB")


def _build_roll_request(player: Account, character_path: str, number: int) -> Request:
    """Every second roll spends a mote, which invalidates the cached sheet and card fragments."""
    return build_api_request(player, f"{character_path}actions/roll/", {"dice": 8, "motes": number % 2})


def measure_webhook_latency(context: BenchmarkContext, campaign: BenchmarkCampaign, kind: str, title: str) -> None:
    with run_mock_webhook_server() as receiver:
        webhooks_path = f"{campaign.path}webhooks/"
        webhook = campaign.request_json(
            build_api_request(campaign.game_master, webhooks_path, receiver.build_webhook_data(kind))
        )
        delays = []
        for sent_count in range(max(context.scale.sample_count // 5, 2)):
            time.sleep(0.6)  # At shorter intervals, the dispatcher batches rolls into one delivery.
            started = time.perf_counter()
            campaign.run_action(campaign.pick_character_path(), "roll", dice=8)
            while len(receiver.received) <= sent_count:
                time.sleep(0.0005)
            delays.append((time.perf_counter() - started) * 1000)
        campaign.client.send_request(
            replace(build_api_request(campaign.game_master, f"{webhooks_path}{webhook['id']}/"), method="DELETE")
        )
    print_row(f"Roll to {title} on loopback", _format_latencies(delays), "")


def _format_latencies(delays: list[float]) -> str:
    return f"median {statistics.median(delays):.0f} ms, p95 {compute_p95(delays):.0f} ms"


def measure_page_size(campaign: BenchmarkCampaign, title: str) -> None:
    """Measure the compressed size of the scripts and styles that the page references, transitively."""
    request = build_page_request(campaign.player, campaign.pick_character_path())
    pending_paths = [request.path]
    fetched_paths = set()
    total_bytes = 0
    while pending_paths:
        if (path := pending_paths.pop()) in fetched_paths:
            continue
        fetched_paths.add(path)
        text = campaign.client.send_request(replace(request, path=path)).decode(errors="replace")
        if path.endswith((".js", ".css")):
            total_bytes += campaign.client.last_response_bytes
        if "/vendor/" not in path:
            pending_paths += [
                urljoin(path, reference) for reference in re.findall(r'"((?:/static|\.\.?)/[\w./:-]+\.\w+)"', text)
            ]
    print_row(
        f"{title} player page's scripts and styles, compressed",
        format_result(f"{total_bytes / 1000:.0f} KB", total_bytes <= 100_000),
        "100 KB",
    )


def measure_restart_time(server: Server) -> None:
    server.stop()
    started = time.perf_counter()
    server.start()
    seconds = time.perf_counter() - started
    print_row("A second `serve` is ready", format_result(f"{seconds:.1f} s", seconds <= 3), "3 s")
