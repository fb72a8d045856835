"""Lost responses, and connections that die without an error."""

import socket
import socketserver
import threading
from contextlib import suppress
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.test_exalted import ExaltedCampaign, find_button
from tests.browser.test_live_updates import pause_requests
from tests.browser.test_taps import find_latest_entry, get_logged_actions


class ForwardingHandler(socketserver.BaseRequestHandler):
    is_stream = False

    def handle(self):
        self.generation = self.server.generation
        with socket.create_connection(self.server.upstream_address) as upstream:
            threading.Thread(target=self.forward_bytes, args=(upstream, self.request), daemon=True).start()
            self.forward_bytes(self.request, upstream)

    def forward_bytes(self, source, destination):
        with suppress(OSError):
            while data := source.recv(65_536):
                if data.startswith(b"GET /live/"):
                    self.generation = self.server.generation
                    self.is_stream = True
                is_silenced = self.generation < self.server.generation or self.server.is_blocking
                if not (self.is_stream and is_silenced and b"data: " in data):
                    destination.sendall(data)
            destination.shutdown(socket.SHUT_RDWR)


class StreamProxy(socketserver.ThreadingTCPServer):
    """A loopback proxy for the test's server, which can discard a stream's events and leave its socket open."""

    daemon_threads = True
    generation = 0
    is_blocking = False

    def __init__(self, upstream_url):
        super().__init__(("127.0.0.1", 0), ForwardingHandler)
        self.upstream_address = urlsplit(upstream_url).hostname, urlsplit(upstream_url).port
        self.url = f"http://127.0.0.1:{self.server_address[1]}"

    def silence_open_streams(self):
        self.generation += 1


@pytest.fixture
def proxy(server):
    with StreamProxy(server.url) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def table(server, phone):
    campaign = ExaltedCampaign(server)
    azure = campaign.create_character(saved_rolls={"sword": {"name": "Sword", "text": "dex+melee"}})

    def open_sheet(**options):
        page = phone(campaign.player, **options)
        page.clock.install()
        page.goto(f"/{azure}")
        return page

    return SimpleNamespace(campaign=campaign, open_sheet=open_sheet)


def test_watchdog_warns_and_reconnects_after_silence(table, proxy):
    page = table.open_sheet(server=proxy)
    table.campaign.run_action(table.campaign.path, "end-scene")
    expect(find_latest_entry(page, table.campaign)).to_be_attached()
    proxy.silence_open_streams()
    proxy.is_blocking = True
    page.route(page.url, lambda route: route.abort())
    table.campaign.run_action(table.campaign.path, "end-scene")
    page.clock.fast_forward(46_000)
    expect(page.locator("#offline")).to_be_visible()
    proxy.is_blocking = False
    page.unroute(page.url)
    page.clock.fast_forward(46_000)
    expect(find_latest_entry(page, table.campaign)).to_be_attached()
    table.campaign.run_action(table.campaign.path, "end-scene")
    expect(find_latest_entry(page, table.campaign)).to_be_attached()
    expect(page.locator("#offline")).to_be_hidden()


@pytest.mark.parametrize("trigger", ["reload", "visibilitychange"])
def test_dead_stream_shared_by_two_tabs_is_replaced(table, proxy, trigger):
    page = table.open_sheet(server=proxy)
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    table.campaign.run_action(table.campaign.path, "end-scene")
    expect(find_latest_entry(other_tab, table.campaign)).to_be_attached()
    proxy.silence_open_streams()
    if trigger == "reload":
        page.reload()
    else:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    table.campaign.run_action(table.campaign.path, "end-scene")
    for tab in page, other_tab:
        expect(find_latest_entry(tab, table.campaign)).to_be_attached()


def lose_response_of_saved_roll(table, page, browser_errors):
    def discard_response(route):
        route.fetch()
        route.abort()

    page.route("**/actions/roll/", discard_response, times=1)
    find_button(page, "Sword").tap()
    expect(page.get_by_role("alert")).to_contain_text("it won't happen twice")
    expect(find_latest_entry(page, table.campaign)).to_be_attached()
    # htmx logs the network error.
    browser_errors[:] = [error for error in browser_errors if not error.startswith("htmx:")]


def test_retry_after_lost_response_acts_once(table, browser_errors):
    page = table.open_sheet()
    lose_response_of_saved_roll(table, page, browser_errors)
    find_button(page, "Sword").tap()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert get_logged_actions(table.campaign).count("roll") == 1


@pytest.mark.parametrize("later_event", ["next scene", "one minute"])
def test_later_use_after_lost_response_acts_again(table, browser_errors, later_event):
    page = table.open_sheet()
    lose_response_of_saved_roll(table, page, browser_errors)
    if later_event == "next scene":
        table.campaign.run_action(table.campaign.path, "end-scene")
    else:
        # The retry window starts with the first refresh after the failure.
        page.evaluate("document.body.dispatchEvent(new Event('brink:changed'))")
        page.clock.fast_forward(60_000)
    expect(page.get_by_role("alert")).to_have_count(0)
    with page.expect_response("**/actions/roll/"):
        find_button(page, "Sword").tap()
    assert get_logged_actions(table.campaign).count("roll") == 2


def test_action_without_response_times_out(table, browser_errors):
    page = table.open_sheet()
    paused_routes = pause_requests(page, "roll")
    # The test clock does not control XMLHttpRequest, so scale the request's own timeout down.
    page.evaluate("addEventListener('htmx:beforeSend', ({detail}) => detail.xhr.timeout /= 100)")
    find_button(page, "Sword").tap()
    expect(page.get_by_role("alert")).to_contain_text("The server can't be reached")
    paused_routes[0].abort()
    browser_errors[:] = [error for error in browser_errors if not error.startswith("htmx:")]


def test_idle_stream_sends_heartbeat_that_scripts_receive(table):
    page = table.open_sheet()
    page.add_init_script("""window.SharedWorker = class extends SharedWorker {
        constructor(url) {
            super(url);
            this.port.addEventListener("message", ({data}) => {
                if (!Object.keys(data).length) document.body.dataset.heartbeat = "received";
            });
        }
    }""")
    page.reload()
    expect(page.locator("body")).to_have_attribute("data-heartbeat", "received", timeout=40_000)
