"""Brink's own settings, kept away from the data and address of any real installation."""

import os
from tempfile import TemporaryDirectory

for name in [name for name in os.environ if name.startswith("BRINK_")]:
    del os.environ[name]
data_directory = TemporaryDirectory(prefix="brink-tests-", ignore_cleanup_errors=True)
os.environ["BRINK_DATA_DIR"] = data_directory.name

from brink.settings import *  # noqa: E402, F403
from brink.settings import DATA_DIR, DATABASES, TEMPLATES  # noqa: E402

BRINK_RATE_LIMIT = 0  # Tests reuse account ids, so their requests would add up.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in production: threads share an in-memory database on other terms.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"


class UndefinedVariable(str):
    """Equals "" for filters such as `default`, but raises if a template outputs it."""

    def __html__(self) -> str:
        raise AssertionError("A template outputs an undefined variable. Correct its name, or add `|default`.")


TEMPLATES[0]["OPTIONS"]["string_if_invalid"] = UndefinedVariable()  # type: ignore[index]
