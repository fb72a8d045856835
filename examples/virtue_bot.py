"""Whenever the Storyteller asks one of your characters for a Virtue roll, this bot rolls it.

pip install httpx
BRINK=http://127.0.0.1:8000 TOKEN=brink_... python virtue_bot.py CAMPAIGN_ID
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import httpx

if len(sys.argv) != 2 or not {"BRINK", "TOKEN"} <= os.environ.keys():
    sys.exit(__doc__)

api = httpx.Client(
    base_url=f"{os.environ['BRINK'].rstrip('/')}/api/v1/",
    headers={"Authorization": f"Bearer {os.environ['TOKEN']}"},
    timeout=60,  # Longer than a stream's heartbeat.
)


def iter_entries(campaign_id: str, last_number: int) -> Iterator[Any]:
    """Yield every entry after `last_number`, reconnecting if the connection drops."""
    while True:
        headers = {"Last-Event-ID": str(last_number)}
        with (
            suppress(httpx.TransportError),
            api.stream("GET", f"campaigns/{campaign_id}/stream/", headers=headers) as stream,
        ):
            if stream.status_code in {401, 404}:
                sys.exit(json.loads(stream.read())["detail"])
            for line in stream.iter_lines():
                if line.startswith("id: "):
                    last_number = int(line.removeprefix("id: "))
                elif line.startswith("data: ") and "number" in (entry := json.loads(line.removeprefix("data: "))):
                    yield entry
        time.sleep(1)


def main(campaign_id: str) -> None:
    campaign = api.get(f"campaigns/{campaign_id}/").json()
    if "detail" in campaign:
        sys.exit(campaign["detail"])
    print(f"Following {campaign['name']}.", flush=True)
    for entry in iter_entries(campaign_id, campaign["head"]):
        print(f"#{entry['number']} {entry['text']}", flush=True)
        if entry["action"] != "ask-virtue-roll" or not entry["character"]:
            continue
        character = api.get(f"characters/{entry['character']}/").json()
        if character["player"] == campaign["member"] and (roll_request := character["sheet"]["asked_virtue"]):
            response = api.post(
                f"characters/{character['id']}/actions/virtue-roll/",
                json={"virtue": roll_request["virtue"]},
                # The key prevents a second roll if two instances of the bot are running.
                headers={"Idempotency-Key": f"virtue-bot-{campaign_id}-{entry['number']}"},
            )
            if response.is_error:
                print(response.json()["detail"], flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
