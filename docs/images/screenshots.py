"""Photographs the demo for the README. Run through `scripts/screenshots`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from tests.browser.conftest import LAPTOP, PHONE
from tests.support.server import Account, Server, find_program


def photograph(browser: Browser, url: str, account: Account, name: str, **screen: object) -> None:
    page = browser.new_page(**screen)
    page.context.add_cookies([{"name": "sessionid", "value": account.session, "url": url}])
    page.goto(url)
    page.evaluate("document.fonts.ready")
    page.screenshot(path=Path(__file__).with_name(f"{name}.png"), animations="disabled")


def main(server: Server, browser: Browser) -> None:
    game_master, player = server.get_account("demo-gm"), server.get_account("demo-player")
    api = server.create_api_client(player)
    campaigns = {campaign["system"]: campaign["id"] for campaign in api.get("campaigns/").json()["results"]}
    azure = api.get(f"campaigns/{campaigns['exalted']}/characters/").json()["results"][0]["id"]
    photograph(browser, f"{server.url}/campaigns/{campaigns['exalted']}/", game_master, "dashboard", **LAPTOP)
    photograph(browser, f"{server.url}/characters/{azure}/", player, "player", **PHONE, color_scheme="dark")
    fight = f"{server.url}/campaigns/{campaigns['rising_legends']}/"
    photograph(browser, fight, game_master, "fight", **LAPTOP, color_scheme="dark")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        demo = Server(Path(folder))
        with demo.cleanups:
            main(demo.start("--demo"), playwright.chromium.launch(executable_path=find_program("chromium")))
