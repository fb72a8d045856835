"""Requests get 503 while the database is unavailable or its disk is full, and succeed again afterwards."""

import errno
import os
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.deployment.client import RemoteCampaign, assert_created, run_concurrently


def assert_unavailable(response, cause):
    assert response.status_code == 503, response.text
    assert response.json()["code"] == "unavailable"
    assert cause in response.json()["detail"]
    assert response.headers["Retry-After"]


def fill_disk(disk):
    filler_file = disk / "ballast"
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        filler_file.write_bytes(bytes(100 * 1024 * 1024))
    return filler_file


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_play_resumes_after_postgresql_restarts(cluster, new_server, mode):
    server = new_server(DATABASE_URL=cluster.url).start()
    campaign = RemoteCampaign(server)
    stream = campaign.open_stream()
    before = run_concurrently(8, lambda _: assert_created(campaign.roll()))

    cluster.stop(mode)
    assert_unavailable(campaign.roll(), "not answering")
    assert server.anonymous_client.get("/healthz").status_code == 503
    page = server.create_client(cookies={"sessionid": campaign.gwen.session}).get(f"/campaigns/{campaign.id}/")
    assert (page.status_code, "not answering" in page.text) == (503, True)
    cluster.start()

    # Every thread still holds a closed connection, which must not fail a request.
    after = run_concurrently(8, lambda _: assert_created(campaign.roll()))
    entries = sorted(before + after, key=lambda entry: entry["number"])
    assert [stream.read_entry() for _ in entries] == entries
    campaign.assert_consistent()


def assert_recovers_from_full_disk(disk, server):
    campaign = RemoteCampaign(server)
    stream = campaign.open_stream()
    filler_file = fill_disk(disk)
    saved = []

    # The database first uses the free space in its existing files.
    while (response := campaign.roll(dice=200)).status_code == 201 and len(saved) < 2000:
        saved.append(response.json())
    assert_unavailable(response, "disk is full")
    filler_file.unlink()

    saved.append(assert_created(campaign.roll()))
    assert [stream.read_entry() for _ in saved] == saved == campaign.get_log()[1:]
    campaign.assert_consistent()


@pytest.mark.only_on("sqlite")
def test_play_resumes_after_the_disk_under_sqlite_was_full(small_disk, new_server):
    assert_recovers_from_full_disk(small_disk, new_server(BRINK_DATA_DIR=str(small_disk)).start())


@pytest.mark.only_on("postgresql")
def test_play_resumes_after_the_disk_under_postgresql_was_full(small_disk, cluster, new_server):
    assert_recovers_from_full_disk(small_disk, new_server(DATABASE_URL=cluster.url).start())


def test_a_lock_that_is_never_released_gives_a_503_and_changes_nothing(server):
    campaign = RemoteCampaign(server)
    url = server.variables.get("DATABASE_URL")

    with closing(psycopg.connect(url) if url else sqlite3.connect(server.data / "brink.sqlite3")) as other:
        other.execute(f"UPDATE campaigns_campaign SET name = name WHERE id = '{campaign.id}'")
        assert_unavailable(campaign.roll(), "busy")

    assert assert_created(campaign.roll())["number"] == 2
