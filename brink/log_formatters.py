import logging
import re

# Any URL component long enough to be an invite code or a one-time link's secret.
URL_SECRET_PATTERN = re.compile(r"(/|%2F|=)[\w-]{20,}(?![\w.-])", re.IGNORECASE)


class RedactingFormatter(logging.Formatter):
    """Redacts secrets from URLs, so that a reader of the server log cannot use the links in it."""

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return URL_SECRET_PATTERN.sub(r"\1***", super().formatMessage(record))
