import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.db import close_old_connections

# Separate from the request pools, so that commands and pages can't exhaust each other's threads.
_executor = ThreadPoolExecutor(2, thread_name_prefix="brink-discord-database")


def run_in_database_thread[**P, T](function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
    def call_function() -> T:
        close_old_connections()
        return function(*args, **kwargs)

    return asyncio.wrap_future(_executor.submit(call_function))
