"""Server shutdown, server crashes and stalled clients."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead
from uuid import uuid4

import httpx
import pytest

from play.realtime.sse import WRITE_TIMEOUT_SECONDS
from tests.deployment.client import RemoteCampaign, assert_created, open_small_buffer_connection
from tests.support.server import wait_until

KILL_COUNT = 20
CLIENT_COUNT = 4


def test_acknowledged_actions_survive_20_sigkills(new_server):
    server = new_server().start()
    campaign = RemoteCampaign(server)
    acknowledged = []
    interrupted_keys = []

    def gain_experience(key):
        return assert_created(campaign.award_experience(key))

    def play_until_killed():
        for _ in range(500):
            key = uuid4().hex
            try:
                acknowledged.append(gain_experience(key))
            except httpx.TransportError:
                return interrupted_keys.append(key)
        return None

    for kill in range(KILL_COUNT):
        with ThreadPoolExecutor(CLIENT_COUNT) as pool:
            target_count = len(acknowledged) + 3 + kill
            players = [pool.submit(play_until_killed) for _ in range(CLIENT_COUNT)]
            wait_until(lambda target_count=target_count: len(acknowledged) >= target_count)
            server.stop(signal.SIGKILL)
        assert [player.exception() for player in players] == [None] * CLIENT_COUNT
        server.start()

    assert len(interrupted_keys) == KILL_COUNT * CLIENT_COUNT
    # Whether or not a cut-off action had been saved, its retry leaves exactly one entry.
    acknowledged += map(gain_experience, interrupted_keys)
    assert campaign.get_log()[1:] == sorted(acknowledged, key=lambda entry: entry["number"])
    assert campaign.get_sheet()["experience"]["awarded"] == len(acknowledged)
    campaign.assert_consistent()


def test_sigterm_ends_two_hundred_streams_within_two_seconds(new_server):
    server = new_server().start()
    campaign = RemoteCampaign(server)
    streams = [campaign.open_stream() for _ in range(200)]
    entry = assert_created(campaign.roll())
    assert all(stream.read_entry() == entry for stream in streams)

    server.process.terminate()

    assert server.process.wait(timeout=2) == 0
    # Reading raises if a stream was cut and not ended.
    assert all(b"data:" not in stream.response.read() for stream in streams)
    assert "Traceback" not in server.output
    server.start()
    campaign.assert_consistent()


def test_sigterm_stops_every_worker(new_server):
    server = new_server().start("--workers", "2")
    stream = RemoteCampaign(server).open_stream()

    server.process.terminate()

    assert server.process.wait(timeout=30) == 0
    assert b"data:" not in stream.response.read()
    with pytest.raises(httpx.ConnectError):
        server.create_client().get("/healthz")


def test_stalled_stream_is_disconnected_without_blocking_others(server):
    campaign = RemoteCampaign(server)
    stalled_stream = campaign.open_stream(open_small_buffer_connection(server))
    reader = campaign.open_stream()

    for _ in range(300):
        entry = assert_created(campaign.roll(dice=200, note="🎲" * 200))
        assert reader.read_entry() == entry
    time.sleep(WRITE_TIMEOUT_SECONDS + 1)

    with pytest.raises(IncompleteRead) as dropped:
        stalled_stream.response.read()
    assert 0 < dropped.value.partial.count(b"data:") < 300
    assert assert_created(campaign.roll()) == reader.read_entry()
    campaign.assert_consistent()
