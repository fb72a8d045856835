"""A mock of Discord's Execute Webhook endpoint that enforces its documented rules."""

import json
import re
from urllib.parse import parse_qs, urlsplit

RESET_AFTER_SECONDS = 90


class MockDiscord:
    """Supplies the responses of a `MockWebhookServer`, in place of its `queued_responses` list."""

    def __init__(self, server):
        self.server = server
        self.is_forum = False
        self.remaining_requests = 30
        self.messages = []
        server.queued_responses = self

    def pop(self, index):
        status, body = self._execute_webhook(self.server.received[-1])
        headers = {"X-RateLimit-Remaining": self.remaining_requests, "X-RateLimit-Reset-After": RESET_AFTER_SECONDS}
        return status, headers, json.dumps(body).encode()

    def _execute_webhook(self, request):
        url = urlsplit(request.path)
        if not re.match(r"DiscordBot \(\S+, \S+\)", request.headers["User-Agent"]):
            return 403, {"code": 40333}
        if not url.path.startswith("/api/v10/webhooks/"):
            return 400, {"code": 50041}
        if not self.remaining_requests:
            return 429, {"retry_after": RESET_AFTER_SECONDS, "global": False}
        self.remaining_requests -= 1
        if self.is_forum and "thread_id" not in parse_qs(url.query):
            return 400, {"code": 220001}
        embeds = request.json.get("embeds", [])
        if not embeds and not request.json.get("content"):
            return 400, {"code": 50006}
        links = [embed["author"]["url"] for embed in embeds if "url" in embed["author"]]
        if any("." not in urlsplit(link).hostname for link in links):
            return 400, {"code": 50035}
        self.messages.append(request.json)
        return 200, {"id": str(len(self.messages))}
