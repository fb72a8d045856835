"""Times each case through each interface, on a typical campaign and on one ten times its size."""

import statistics

from benchmarks.cases import Case, RequestBuilder
from benchmarks.client import build_api_request, compute_p95
from benchmarks.context import BenchmarkContext
from benchmarks.fixtures import BenchmarkCampaign, run_orm_task
from benchmarks.report import format_result, print_header, print_row

MAX_GROWTH_RATIO = 1.5


def time_cases(context: BenchmarkContext, cases: list[Case], campaigns: dict[str, list[BenchmarkCampaign]]) -> None:
    print_header("Case", "Interface", "Median", "p95", "Queries", "Ratio", "Target", "At ten times the size")
    for case in cases:
        for interface in case.interfaces:
            _time_case(context, case, interface, campaigns[case.system])


def _time_case(
    context: BenchmarkContext, case: Case, interface: RequestBuilder, campaigns: list[BenchmarkCampaign]
) -> None:
    durations = _collect_samples(
        case,
        interface,
        campaigns,
        max(context.scale.sample_count // 10, 2) if case.use_fewer_samples else context.scale.sample_count,
    )
    typical_ms, large_ms = map(statistics.median, durations)
    query_counts = [_count_queries(context, case, interface, campaign) for campaign in campaigns]
    baseline_ms = getattr(context.baseline, f"{case.baseline_operation}_ms")
    max_ratio = case.target_ratio * context.target_multiplier if case.target_ratio else float("inf")
    large_text = f"{large_ms:.1f} ms" + (f", {query_counts[1]} queries" if query_counts[1] != query_counts[0] else "")
    print_row(
        case.name,
        "API" if interface is build_api_request else "page",
        f"{typical_ms:.1f} ms",
        f"{compute_p95(durations[0]):.1f} ms",
        query_counts[0],
        format_result(
            f"{typical_ms / baseline_ms:.1f} × {case.baseline_operation}", typical_ms / baseline_ms <= max_ratio
        ),
        f"{max_ratio:g} ×" if case.target_ratio else "",
        format_result(
            large_text,
            large_ms / baseline_ms <= max_ratio if case.scales_with_size else large_ms <= typical_ms * MAX_GROWTH_RATIO,
        ),
    )


def _collect_samples(
    case: Case, interface: RequestBuilder, campaigns: list[BenchmarkCampaign], sample_count: int
) -> list[list[float]]:
    """Alternate between the campaigns, so that a temporary slowdown of the machine affects both."""
    durations: list[list[float]] = [[] for _ in campaigns]
    for _ in range(sample_count):
        for campaign, campaign_durations in zip(campaigns, durations, strict=True):
            campaign.client.send_request(case.build_request(campaign, interface))
            campaign_durations.append(campaign.client.last_duration_ms)
    return durations


def _count_queries(
    context: BenchmarkContext, case: Case, interface: RequestBuilder, campaign: BenchmarkCampaign
) -> object:
    """Run the case twice and return the second query count, when the process's caches are populated."""
    run_orm_task(context.server, "count_queries", case.build_request(campaign, interface))
    return run_orm_task(context.server, "count_queries", case.build_request(campaign, interface))
