from core.caching import BoundedCache
from tests.support.large_sheets import build_charms
from tests.support.resource_limits import requires_rlimits, run_with_limits


def test_least_recently_used_value_is_evicted_by_size():
    cache = BoundedCache(max_bytes=25_000)
    cache.set("first", 1, 10_000)
    cache.set("second", 2, 10_000)
    cache.get("first")
    cache.set("third", 3, 10_000)

    assert [cache.get(key) for key in ("first", "second", "third")] == [1, None, 3]


def test_value_larger_than_the_cache_removes_only_its_previous_value():
    cache = BoundedCache(max_bytes=25_000)
    cache.set("first", 1, 10)
    cache.set("second", 2, 10)
    cache.set("second", 3, 30_000)

    assert [cache.get(key) for key in ("first", "second")] == [1, None]


@requires_rlimits
def test_parsing_many_versions_of_a_large_sheet_stays_within_a_memory_limit():
    code = """
from rules.registry import GAMES
text = json.dumps({"charms": data})
result = sum(len(GAMES["exalted"].sheet.parse_cached(text + " " * index).charms) for index in range(200))
"""
    charms = build_charms(1_000)

    assert run_with_limits(code, charms, memory_mib=200, cpu_seconds=20) == 200 * len(charms)
