"""Size and time limits for every request. A view declares its own body limit with `core.request_policy`."""

MAX_HEADER_BYTES = 256 * 1024
MAX_FIELD_COUNT = 5000
CLIENT_TIMEOUT_SECONDS = 30
