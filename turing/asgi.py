"""The application: sockets on the event loop, and Django's views on fixed pools of threads.

Django's own ASGI handler starts a thread and a database connection for each request, and reads
a streamed export into memory. A pool does neither.
"""

import gc
import os
from typing import IO, Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver, re_path

from turing.body_limit import BodyLimit
from turing.static_files import static_files
from turing.threads import OnThreads, on_loop

PAGE_THREADS, ANSWER_THREADS = 6, 5

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "turing.settings")
views: Any = get_wsgi_application()
get_resolver().reverse_dict  # noqa: B018  (imports the views now, and not in the first request)

from generation.web.sockets import routes  # noqa: E402  (needs the apps loaded)


def trust_connection() -> None:
    """Spare each answer a query. If the connection has died, the page sends the answer again."""
    connection.settings_dict = {**connection.settings_dict, "CONN_HEALTH_CHECKS": False}


static = static_files()
pages, answers = OnThreads(views, PAGE_THREADS), OnThreads(views, ANSWER_THREADS, trust_connection)


async def http(scope: dict[str, Any], body: IO[bytes], send: Any) -> None:
    """Answers have threads of their own, which no rush of arrivals or downloads can take."""
    if scope["path"] in static.files:
        await on_loop(static, scope, body, send)
    else:
        await (answers if scope["path"].endswith("/answer/") else pages)(scope, body, send)


async def turn_away(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


sockets = URLRouter([*routes, re_path("", turn_away)])  # type: ignore[arg-type]
application = ProtocolTypeRouter({"http": BodyLimit(http), "websocket": sockets})
gc.freeze()  # or else each full collection would pause the server to walk every module
