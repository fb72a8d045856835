"""Runs the commands in docs/api.md and the example bot against a real server."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.factories import AZURE_SKY
from tests.support.server import ROOT, find_program, wait_until


@contextmanager
def start_process(command, server, account, output_path):
    """Start `command`, and yield a function that waits for text in its output and returns the output."""
    env = os.environ | {"BRINK": server.url, "TOKEN": account.token, "no_proxy": "*"}
    with output_path.open("w") as file:
        process = subprocess.Popen(command, env=env, stdout=file, stderr=file, start_new_session=True)

    def wait_for_output(text):
        wait_until(lambda: text in output_path.read_text() or process.poll() is not None)
        assert text in output_path.read_text()
        return output_path.read_text()

    try:
        yield wait_for_output
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_documented_curl_commands_roll_dice_and_read_stream(server, tmp_path):
    find_program("curl")
    find_program("jq")
    script = "\n".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL))
    command = [find_program("bash"), "-euo", "pipefail", "-c", script]
    with start_process(command, server, server.get_account("reader"), tmp_path / "output") as wait_for_output:
        output = wait_for_output('id: 4\ndata: {"number":4,"action":"override-virtue"')
    assert re.match(r'\{"faces":\[(\d+,){5}\d+\],"outcome":"\w+"\}\nValor compels Azure Sky', output)
    assert '{"limit":1,"temporary_willpower":5}' in output


def test_example_bot_rolls_on_virtue_roll_request(server, tmp_path):
    gwen, ana = (server.create_api_client(server.get_account(name)) for name in ("gwen", "ana"))
    campaign = gwen.post("campaigns/", json={"name": "Bots", "system": "exalted"}).json()["id"]
    ana.post(f"invites/{gwen.post(f'campaigns/{campaign}/invites/').json()['code']}/accept/")
    azure = ana.post(f"campaigns/{campaign}/characters/", json={"name": "Azure Sky", "sheet": AZURE_SKY}).json()["id"]
    command = [sys.executable, ROOT / "examples/virtue_bot.py", campaign]
    with start_process(command, server, server.get_account("ana"), tmp_path / "output") as wait_for_output:
        wait_for_output("Following Bots.")
        gwen.post(f"characters/{azure}/actions/ask-virtue-roll/", json={"virtue": "valor"})
        wait_for_output("#4 ")
    entry = gwen.get(f"campaigns/{campaign}/log/4/").json()
    assert (entry["action"], entry["actor"], len(entry["rolls"][0]["faces"])) == ("virtue-roll", "ana", 4)


@pytest.mark.parametrize(("arguments", "expected_detail"), [([], "CAMPAIGN_ID"), (["typo"], "no such campaign")])
def test_example_bot_reports_errors_without_traceback(server, arguments, expected_detail):
    env = os.environ | {"BRINK": f"{server.url}/", "TOKEN": server.get_account("ana").token}
    command = [sys.executable, ROOT / "examples/virtue_bot.py", *arguments]
    stderr = subprocess.run(command, env=env, capture_output=True, text=True).stderr
    assert expected_detail in stderr
    assert "Traceback" not in stderr
