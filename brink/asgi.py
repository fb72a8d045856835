"""The ASGI application: static files, then live streams, then Django."""

import gc
import sys

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from servestatic import ServeStaticASGI

from brink import staticfiles

wsgi_application = get_wsgi_application()
staticfiles.collect_static_files()

# These modules import models, so Django must be set up first.
from brink.server.wsgi_adapter import WSGIAdapter  # noqa: E402
from integrations.discord import supervisor  # noqa: E402
from integrations.webhooks import dispatcher  # noqa: E402
from play.realtime.sse import add_stream_support  # noqa: E402

dispatcher.start_dispatcher_thread()
supervisor.start_supervisor_thread()

application = ServeStaticASGI(
    add_stream_support(WSGIAdapter(wsgi_application)),
    root=settings.STATIC_ROOT,
    prefix=settings.STATIC_URL,
    immutable_file_test=lambda path, url: True,
)

# Exclude start-up objects from garbage collection: scanning them adds latency to requests.
gc.freeze()
# A request releases the GIL at each query, and beside a CPU-bound import waits this long to reacquire it.
sys.setswitchinterval(0.001)
