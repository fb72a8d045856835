import os
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from brink.db.backups import RETENTION_COUNT
from tests.deployment.client import RemoteCampaign, assert_created
from tests.support.server import BRINK_COMMAND, find_program, wait_until


@pytest.fixture(scope="module")
def campaign_and_backup(new_shared_server, tmp_path_factory):
    """A campaign, and a backup taken during concurrent writes to it."""
    if os.environ.get("DATABASE_URL"):
        find_program("pg_dump")
    campaign = RemoteCampaign(new_shared_server().start())
    file = tmp_path_factory.mktemp("backups") / "before the finale.zip"
    assert_created(campaign.roll())
    with ThreadPoolExecutor(1) as pool:
        backup = pool.submit(campaign.server.run_command, "backup", file)
        wait_until(lambda: assert_created(campaign.award_experience()) and backup.done())
    assert backup.result().returncode == 0, backup.result().stderr
    return campaign, file


def get_usernames():
    from accounts.models import User

    return sorted(User.objects.values_list("username", flat=True))


def test_a_backup_taken_during_play_restores_to_the_same_installation(campaign_and_backup, new_server):
    campaign, file = campaign_and_backup
    restored_server = new_server()

    assert restored_server.run_command("restore", file).returncode == 0

    restored = campaign.with_server(restored_server.start())
    log = restored.get_log()
    assert len(log) > 2
    assert log == campaign.get_log()[: len(log)]
    restored.assert_consistent()
    # The session is signed with the secret key, so the key was restored too.
    assert (
        restored_server.create_client(cookies={"sessionid": campaign.gwen.session}).get("/accounts/").status_code == 200
    )
    assert assert_created(restored.roll())["number"] == len(log) + 1


def test_only_its_owner_can_read_a_backup(campaign_and_backup):
    assert stat.S_IMODE(campaign_and_backup[1].stat().st_mode) == 0o600


def test_restore_requires_replace_option_and_backs_up_existing_data(campaign_and_backup, new_server):
    _, file = campaign_and_backup
    other = new_server()
    other.run_command("adduser", "olga", "--password-stdin", stdin="a long enough password").check_returncode()

    process = other.run_command("restore", file)
    assert (process.returncode, "--replace" in process.stderr) == (1, True)
    assert other.call(get_usernames) == ["olga"]

    other.run_command("restore", file, "--replace").check_returncode()
    assert other.call(get_usernames) == ["gwen"]

    (retained,) = other.data.glob("backups/before-restore-*.zip")
    other.run_command("restore", retained, "--replace").check_returncode()
    assert other.call(get_usernames) == ["olga"]


def test_corrupt_backup_is_rejected_and_changes_nothing(campaign_and_backup, tmp_path):
    campaign, file = campaign_and_backup
    damaged = bytearray(file.read_bytes())
    damaged[len(damaged) // 2] ^= 0xFF
    (tmp_path / "damaged.zip").write_bytes(damaged)
    log = campaign.get_log()

    process = campaign.server.run_command("restore", tmp_path / "damaged.zip", "--replace")

    assert (process.returncode, "is damaged" in process.stderr) == (1, True)
    assert campaign.get_log() == log


def test_backup_never_overwrites_a_file(campaign_and_backup):
    campaign, file = campaign_and_backup
    before = file.read_bytes()

    assert "already exists" in campaign.server.run_command("backup", file).stderr
    assert file.read_bytes() == before


def test_backup_of_an_unused_data_directory_is_rejected(new_server, tmp_path):
    assert "BRINK_DATA_DIR" in new_server().run_command("backup", tmp_path / "empty.zip").stderr
    assert not (tmp_path / "empty.zip").exists()


def test_serve_writes_pre_migration_and_daily_backups_and_rotates_them(new_server):
    server = new_server()
    server.run_command("migrate", "accounts").check_returncode()
    (server.data / "backups").mkdir()
    old = [server.data / f"backups/daily-2020-01-{day + 10}-120000.zip" for day in range(RETENTION_COUNT)]
    for backup in old:
        backup.touch()
        os.utime(backup, (0, 0))

    server.start()
    wait_until(lambda: not old[0].exists())

    (before_upgrade,) = server.data.glob("backups/before-upgrade-*")
    *retained, today = sorted(server.data.glob("backups/daily-*"))
    assert retained == old[1:]
    with ZipFile(before_upgrade) as before, ZipFile(today) as after:
        dump_name = before.namelist()[0]
        assert b"accounts_user" in before.read(dump_name)
        assert b"audit_entry" not in before.read(dump_name)
        assert b"audit_entry" in after.read(dump_name)


def test_backups_dated_in_the_future_neither_prevent_nor_displace_daily_backup(new_server):
    server = new_server()
    (server.data / "backups").mkdir(parents=True)
    future_backups = {server.data / f"backups/daily-2999-01-{day + 10}-120000.zip" for day in range(RETENTION_COUNT)}
    expired_backups = [server.data / f"backups/daily-2020-01-{day + 10}-120000.zip" for day in range(RETENTION_COUNT)]
    for backup in [*future_backups, *expired_backups]:
        backup.touch()
        os.utime(backup, (0, time.time() + 10**8 if backup in future_backups else 0))

    server.start()
    wait_until(lambda: not expired_backups[0].exists())

    assert len(set(server.data.glob("backups/daily-*")) - future_backups) == RETENTION_COUNT


def test_backup_and_restore_accept_standard_streams(campaign_and_backup, new_server):
    source = campaign_and_backup[0].server
    target = new_server()

    backup = subprocess.check_output([*BRINK_COMMAND, "backup", "-"], env=source.environment)
    subprocess.run([*BRINK_COMMAND, "restore", "-"], env=target.environment, input=backup, check=True)

    assert target.call(get_usernames) == ["gwen"]
    assert "Standard input is damaged" in target.run_command("restore", "-", "--replace").stderr


def test_empty_database_with_backups_is_rejected_until_restored(campaign_and_backup, new_server):
    server = new_server()
    (server.data / "backups").mkdir(parents=True)
    backup = campaign_and_backup[1].copy(server.data / "backups/daily-2020-01-01-120000.zip")

    process = server.run_command("serve", "--port", 0)

    assert (process.returncode, f'brink restore "{backup}"' in process.stderr) == (1, True)
    server.run_command("restore", backup).check_returncode()
    assert server.start().call(get_usernames) == ["gwen"]


@pytest.mark.only_on("postgresql")
def test_restore_omits_the_setting_that_servers_before_17_reject(campaign_and_backup, new_server, tmp_path):
    # Emulates the header of pg_restore 17, with a value that every server version rejects.
    wrapper = tmp_path / "pg_restore"
    wrapper.write_text(f"""#!/bin/sh
        set -e
        {find_program("pg_restore")} "$@"
        sed -i -e '/^SET transaction_timeout/d' -e '/^SET lock_timeout/a SET transaction_timeout = -1;' "${{5#--file=}}"
    """)
    wrapper.chmod(0o700)
    server = new_server(PATH=f"{tmp_path}:{os.environ['PATH']}")

    assert server.run_command("restore", campaign_and_backup[1]).stderr == ""
    assert server.call(get_usernames) == ["gwen"]


@pytest.mark.only_on("postgresql")
def test_upgrade_without_client_programs_logs_a_warning(new_server, tmp_path):
    server = new_server(PATH=str(tmp_path))
    server.run_command("migrate", "accounts").check_returncode()

    assert "Migrating without a backup. pg_dump is not on the PATH" in server.start().output


def test_resetlink_error_names_an_unused_data_directory(new_server):
    assert "never run in" in new_server().run_command("resetlink", "ana").stderr
