"""What a player waits for, in round trips: Chromium at half speed, with a phone's screen, on a 150 ms link."""

import os
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.client import build_api_request
from benchmarks.delaying_proxy import run_delaying_proxy
from benchmarks.fixtures import EXALTED, BenchmarkCampaign, create_campaign_fixture
from benchmarks.report import format_result, print_header, print_row
from benchmarks.workloads import SOLAR_SHEET
from tests.support.server import Server, find_program

ROUND_TRIP_MS = 150
CPU_SLOWDOWN = 2
CHARM_COUNT = 25
ENTRY_COUNT = 50
# Longer than a double tap, and than the requests that follow a page load.
IDLE_MS = 800
OVERRIDE_SELECTOR = '[hx-post$="/override-virtue/"]'
LOAD_TIME_JS = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"
# Records the time of the next click, and of the end of the first frame in which `selector` matches.
OBSERVE_JS = """selector => {
    addEventListener("click", () => (window.clickTime = Date.now()), {capture: true, once: true});
    window.drawTime = new Promise((resolve) => new MutationObserver((mutations, observer) => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    }).observe(document.body, {subtree: true, childList: true}));
}"""
AWAIT_DRAW_JS = """() => Promise.race([
    window.drawTime, new Promise((_, reject) => setTimeout(reject, 30000, new Error("No update in 30 seconds."))),
])"""


def measure_round_trips(server: Server, sample_count: int) -> None:
    campaign = create_campaign_fixture(server, EXALTED, ENTRY_COUNT)
    charms = {f"charm_{number}": {"name": f"Charm {number}"} for number in range(CHARM_COUNT)}
    data = {"name": "Azure Sky", "sheet": SOLAR_SHEET | {"charms": charms}}
    character = campaign.request_json(build_api_request(campaign.player, f"{campaign.path}characters/", data))
    path = f"characters/{character['id']}/"
    tap_times, update_times, load_times = [], [], []
    with run_delaying_proxy(server.port, ROUND_TRIP_MS / 2000) as proxy_url, sync_playwright() as playwright:
        chromium = find_program("chromium", "chromium-browser", "google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
        with _open_page(browser, campaign, f"{proxy_url}/{path}") as page:
            for _ in range(sample_count):
                tap_times.append(_time_tap(page, campaign, path))
                update_times.append(_time_remote_action(page, campaign))
        for _ in range(sample_count):
            with _open_page(browser, campaign, f"{proxy_url}/{path}") as page:
                load_times.append(page.evaluate(LOAD_TIME_JS))
    print_header("On a 150 ms link", "Median", "Round trips", "Target")
    _print_result("Tap Valor, until *Override* is drawn", tap_times, 1.5)
    _print_result("Someone else rolls, until it is drawn", update_times, 1.0)
    _print_result("The character page with an empty cache", load_times, 4.0)
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}.")


@contextmanager
def _open_page(browser: Browser, campaign: BenchmarkCampaign, url: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True) as context:
        context.add_cookies(
            [{"name": "sessionid", "value": campaign.player.session, "domain": "127.0.0.1", "path": "/"}]
        )
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        page.goto(url)
        yield page


def _observe_next_entry(page: Page, campaign: BenchmarkCampaign) -> None:
    page.wait_for_timeout(IDLE_MS)
    page.evaluate(OBSERVE_JS, f"#entry-{campaign.get_json(campaign.path)['head'] + 1}")


def _time_tap(page: Page, campaign: BenchmarkCampaign, character_path: str) -> float:
    """Tap Valor until its roll compels the character, and return that tap's milliseconds."""
    while True:
        _observe_next_entry(page, campaign)
        page.locator("button.virtue", has_text="Valor").tap()
        duration_ms: float = page.evaluate(AWAIT_DRAW_JS) - page.evaluate("window.clickTime")
        if page.locator(OVERRIDE_SELECTOR).count():
            campaign.run_action(character_path, "give-in")
            page.locator(OVERRIDE_SELECTOR).first.wait_for(state="detached")
            return duration_ms


def _time_remote_action(page: Page, campaign: BenchmarkCampaign) -> float:
    """The roll bypasses the proxy, so the lower bound is half a round trip."""
    _observe_next_entry(page, campaign)
    start_ms = time.time() * 1000
    campaign.run_action(f"characters/{campaign.party[1]}/", "roll", dice=8)
    return float(page.evaluate(AWAIT_DRAW_JS)) - start_ms


def _print_result(name: str, durations_ms: list[float], target: float) -> None:
    median_ms = statistics.median(durations_ms)
    round_trips = median_ms / ROUND_TRIP_MS
    print_row(name, f"{median_ms:.0f} ms", format_result(f"{round_trips:.1f}", round_trips <= target), target)
