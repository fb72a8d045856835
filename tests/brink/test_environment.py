import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from brink import environment


@pytest.mark.parametrize(
    ("value", "origin"),
    [
        ("https://brink.example.org", "https://brink.example.org"),
        (" HTTPS://Brink.Example.org/ ", "https://brink.example.org"),
        ("https://brink.example.org:443", "https://brink.example.org"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
        ("", ""),
    ],
)
def test_public_url_is_normalized_to_an_origin(monkeypatch, value, origin):
    monkeypatch.setenv("BRINK_URL", value)

    assert environment.get_public_url() == origin


@pytest.mark.parametrize("value", ["https://example.org/brink", "https://", "https://example.org:port", "http://a?b"])
def test_public_url_that_is_not_an_origin_is_rejected(monkeypatch, value):
    monkeypatch.setenv("BRINK_URL", value)

    with pytest.raises(ImproperlyConfigured, match="https://"):
        environment.get_public_url()


@pytest.mark.parametrize("value", ["mysql://db/brink", "postgresql://db", "postgresql://u:hun/ter2@db/brink", "brink"])
def test_database_url_without_a_postgresql_database_is_rejected(monkeypatch, tmp_path, value):
    monkeypatch.setenv("DATABASE_URL", value)

    with pytest.raises(ImproperlyConfigured, match="write it like postgresql://"):
        environment.get_database_config(tmp_path)


def test_database_url_password_and_options_are_parsed(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgres://ana:p%40ss@db:6432/brink?sslmode=require")

    config = environment.get_database_config(tmp_path)

    assert (config["PASSWORD"], config["PORT"], config["OPTIONS"]["sslmode"]) == ("p@ss", 6432, "require")


def test_concurrent_first_starts_generate_one_secret_key_with_mode_600(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(environment.get_secret_key, [tmp_path] * 8))

    assert len(key) >= 50
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600
