"""Each way to install Brink, in a clean environment and away from the source."""

import json
import os
import re
import shlex
import subprocess
import tomllib
import venv

import pytest
import yaml

from tests.support.server import ROOT, find_program

pytestmark = pytest.mark.packaging

DOCKERFILE = (ROOT / "Dockerfile").read_text()


@pytest.fixture
def bin_directory(tmp_path):
    """The bin directory of a new virtual environment."""
    venv.create(tmp_path / "environment", with_pip=True, symlinks=True)
    return tmp_path / "environment/bin"


def run_pip(bin_directory, *arguments):
    subprocess.run([bin_directory / "pip", "--quiet", *arguments], cwd=ROOT, check=True)


def assert_serves_the_demo(server):
    link = re.search(r"Game master.*\n\s*http://[^/]+(\S+)", server.output)[1]
    browser = server.create_client(follow_redirects=True)
    browser.get(link)
    browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    campaigns = browser.get("/api/v1/campaigns/").json()["results"]
    pages = "".join(browser.get(f"/campaigns/{campaign['id']}/").text for campaign in campaigns)
    assert "Azure Sky" in pages
    files = set(re.findall(r'"(/static/[^"]+)"', pages + browser.get("/api/v1/docs/").text))
    assert {browser.get(file).status_code for file in files} == {200}


def test_a_wheel_serves_the_demo(bin_directory, tmp_path, new_server):
    run_pip(bin_directory, "wheel", "--no-deps", "--wheel-dir", tmp_path, ".")
    run_pip(bin_directory, "install", "--no-compile", "--constraint", "requirements.txt", *tmp_path.glob("*.whl"))

    assert_serves_the_demo(new_server(DATABASE_URL="").start("--demo", command=[bin_directory / "brink"]))


def test_an_install_from_git_serves_the_demo(bin_directory, new_server):
    find_program("git")
    run_pip(bin_directory, "install", "--no-compile", f"git+{ROOT.as_uri()}")

    assert_serves_the_demo(
        new_server(DATABASE_URL="").start("--demo", "--workers", "2", command=[bin_directory / "brink"])
    )


def test_dockerfile_commands_serve_the_demo_and_pass_the_health_check(bin_directory, new_server):
    for arguments in re.findall(r"^RUN pip (.*)", DOCKERFILE, re.MULTILINE):
        run_pip(bin_directory, *shlex.split(arguments), "--no-compile")
    health_check, (brink, serve, *options) = map(json.loads, re.findall(r"CMD (\[.*\])", DOCKERFILE))
    server = new_server()

    def replace_port(arguments):
        return [argument.replace("8000", str(server.port)) for argument in arguments]

    def is_healthy():
        return not subprocess.run(replace_port(health_check), executable=bin_directory / health_check[0]).returncode

    assert (serve, is_healthy()) == ("serve", False)
    server.start(*replace_port(options), "--demo", command=[bin_directory / brink])
    assert is_healthy()
    assert_serves_the_demo(server)


def test_dockerignore_includes_every_wheel_package():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    copied = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)

    assert {*wheel["packages"], *wheel["force-include"]} <= set(copied)


def run_compose_config(directory, *settings):
    (directory / ".env").write_text("\n".join(settings))
    command = [find_program("docker-compose"), "--env-file", directory / ".env", "--profile", "https", "config"]
    return subprocess.run(command, cwd=ROOT, env={"PATH": os.defpath}, capture_output=True, text=True)


def test_compose_has_no_default_password(tmp_path):
    process = run_compose_config(tmp_path)

    assert process.returncode != 0
    assert "in a file named .env" in process.stderr


def test_compose_joins_the_app_to_its_database_and_its_proxy(tmp_path):
    config = run_compose_config(tmp_path, "POSTGRES_PASSWORD=p@ss/word", "BRINK_URL=https://brink.example.org")

    app, caddy, db = (yaml.safe_load(config.stdout)["services"][name] for name in ("app", "caddy", "db"))
    assert app["environment"]["PGPASSWORD"] == db["environment"]["POSTGRES_PASSWORD"] == "p@ss/word"
    assert app["environment"]["BRINK_PROXIES"] == caddy["networks"]["default"]["ipv4_address"]
    assert "ports" not in db


@pytest.mark.parametrize("url", ["https://brink.example.org", "https://brink.example.org/"])
def test_compose_passes_caddy_an_address_without_trailing_slash(tmp_path, url):
    config = run_compose_config(tmp_path, "POSTGRES_PASSWORD=password", f"BRINK_URL={url}")
    service = yaml.safe_load(config.stdout)["services"]["caddy"]
    (tmp_path / "caddy").write_text('#!/bin/sh\necho "$@"')
    (tmp_path / "caddy").chmod(0o700)
    command = [argument.replace("$$", "$") for argument in service["command"]]

    output = subprocess.check_output(command, env=service["environment"] | {"PATH": f"{tmp_path}:{os.defpath}"})

    assert output == b"reverse-proxy --from=https://brink.example.org --to=app:8000\n"
