"""A browser's event stream. Each change sends a `page` event for each subscribed page, and then the revision."""

import zlib
from base64 import b64encode
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.encoding import iri_to_uri
from django.views.decorators.http import require_safe

from campaigns.selectors import get_memberships
from core.exceptions import NotFoundError
from pages.fragment_cache import find_fragment_digests
from pages.page_updates import copy_client_environ, render_page_update
from play.realtime.sse import Feed, create_stream_response, format_event

# Further pages get only the revision, and fetch themselves.
MAX_PAGES_PER_STREAM = 8


@dataclass
class PageSubscription:
    campaign_id: str
    url: str
    sent_digests: list[str] = field(default_factory=list)


class RevisionFeed(Feed):
    has_more = False
    # A named event, because a browser does not pass a comment on to scripts.
    heartbeat = format_event("", name="heartbeat")

    def __init__(self, request: HttpRequest) -> None:
        self._user_id = request.user.pk
        member_campaign_ids = get_memberships(self._user_id).values_list("campaign", flat=True)
        self.campaigns: Collection[str] = {*member_campaign_ids} & {*request.GET.getlist("campaign")}
        self._client_environ = copy_client_environ(request)
        page_parameters = (value.partition(" ") for value in request.GET.getlist("page")[:MAX_PAGES_PER_STREAM])
        self._pages = [PageSubscription(campaign_id, iri_to_uri(url)) for campaign_id, _, url in page_parameters]
        self._sent_revisions: dict[str, int] = {}

    def read(self) -> str | None:
        memberships = get_memberships(self._user_id).filter(campaign__in=self.campaigns)
        revisions = dict(memberships.values_list("campaign", "campaign__revision"))
        if len(revisions) < len(self.campaigns):
            return None
        previous = self._sent_revisions
        self._sent_revisions = revisions
        events: list[str] = []
        for campaign_id, revision in revisions.items():
            if previous.get(campaign_id) == revision:
                continue
            # When the stream opens, its pages have usually just loaded.
            if previous:
                events += self._render_page_events(campaign_id)
            events.append(format_event(f"{campaign_id} {revision}"))
        return "".join(events)

    def _render_page_events(self, campaign_id: str) -> Iterator[str]:
        for page in self._pages:
            if page.campaign_id != campaign_id:
                continue
            if html := render_page_update(self._client_environ, page.url, page.sent_digests):
                page.sent_digests = find_fragment_digests(html)
                # Each event is compressed alone, because a compressor for each stream would need 256 KiB.
                content = b64encode(zlib.compress(html.encode(), level=1)).decode()
                yield format_event(f"{content} {page.url}", name="page")


# An anonymous client gets a 404, not a redirect to the login page, which an event stream cannot use.
@login_not_required
@require_safe
def revision_stream(request: HttpRequest) -> StreamingHttpResponse:
    feed = RevisionFeed(request)
    if not feed.campaigns:
        raise NotFoundError("There is no such campaign.")
    return create_stream_response(request, feed)
