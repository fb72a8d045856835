"""Defaults of Windows, emulated on any platform."""

import subprocess

import pytest

from tests.support.server import ROOT, find_program

pytestmark = pytest.mark.only_on("sqlite")


def test_lan_banner_is_printed_in_cp1252(new_server, tmp_path):
    # With BRINK_URL and --host, the banner does not depend on this machine's address.
    variables = {"BRINK_URL": "http://brink.lan", "BRINK_DATA_DIR": str(tmp_path / "日本")}
    server = new_server(PYTHONIOENCODING="cp1252", **variables).start("--lan", "--host", "127.0.0.1")

    assert "\x1b[7m" in server.output
    assert "Make the first account" in server.output


def test_scripts_are_checked_out_with_lf_despite_autocrlf(tmp_path):
    scripts = ["scripts/serve", "scripts/venv", ".ci/run"]
    command = [find_program("git"), "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/", *scripts]
    subprocess.run(command, cwd=ROOT, check=True)

    assert [script for script in scripts if b"\r" in (tmp_path / script).read_bytes()] == []
