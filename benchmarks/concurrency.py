"""Load generators: concurrent clients that roll, and concurrent clients that follow event streams."""

import asyncio
import gzip
import re
import time
import zlib
from base64 import b64decode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from benchmarks.client import HTTPClient, Request, RequestError

CLIENT_COUNT = 16


@dataclass(frozen=True)
class Throughput:
    requests_per_second: float
    failure_count: int


def measure_throughput(port: int, build_request: Callable[[int], Request], requests_per_client: int) -> Throughput:
    def count_failures(client_index: int) -> int:
        client = HTTPClient(port)
        failure_count = 0
        for _ in range(requests_per_client):
            try:
                client.send_request(build_request(client_index))
            except RequestError, OSError:
                failure_count += 1
        return failure_count

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENT_COUNT) as pool:
        failure_count = sum(pool.map(count_failures, range(CLIENT_COUNT)))
    return Throughput(
        (CLIENT_COUNT * requests_per_client - failure_count) / (time.perf_counter() - started), failure_count
    )


@dataclass
class StreamedCampaign:
    """A campaign's stream and page requests, and the time at which each roll was sent."""

    streams: list[Request]
    pages: list[Request]
    build_roll_request: Callable[[int], Request]
    roll_send_times: list[float] = field(default_factory=list)


async def measure_stream_delays(
    port: int, campaigns: list[StreamedCampaign], roll_count: int, rolls_per_second: int
) -> list[float]:
    """Return the milliseconds from sending each roll until each client has HTML that shows it. Omit missed rolls."""
    delays: list[float] = []
    connected = asyncio.Semaphore(0)

    async def follow_stream(campaign: StreamedCampaign, stream: Request, page: Request) -> None:
        reader, _writer = await _send_request(port, stream)
        last_entry_number = first_entry_number = None
        while line := await reader.readline():
            if line == b"event: page\n":
                html = zlib.decompress(b64decode((await reader.readline()).split()[1])).decode()
            elif line.startswith(b"data:") and first_entry_number is None:
                html = (await _fetch_content(port, page)).decode()
            else:
                continue
            newest_entry_number = max(map(int, re.findall(r'id="entry-(\d+)"', html)), default=last_entry_number or 0)
            if last_entry_number is None or first_entry_number is None:
                first_entry_number = last_entry_number = newest_entry_number
                connected.release()
            delays.extend(
                (time.perf_counter() - sent_at) * 1000
                for sent_at in campaign.roll_send_times[
                    last_entry_number - first_entry_number : newest_entry_number - first_entry_number
                ]
            )
            last_entry_number = newest_entry_number

    async with asyncio.TaskGroup() as tasks:
        stream_tasks = []
        for campaign in campaigns:
            for stream, page in zip(campaign.streams, campaign.pages, strict=True):
                stream_tasks.append(tasks.create_task(follow_stream(campaign, stream, page)))
                await connected.acquire()
        started = time.perf_counter()
        for number in range(roll_count):
            await asyncio.sleep(started + number / rolls_per_second - time.perf_counter())
            campaign = campaigns[number % len(campaigns)]
            campaign.roll_send_times.append(time.perf_counter())
            tasks.create_task(_fetch_content(port, campaign.build_roll_request(number)))
        deadline = time.perf_counter() + 60
        while len(delays) < roll_count * len(campaigns[0].pages) and time.perf_counter() < deadline:
            await asyncio.sleep(0.1)
        for task in stream_tasks:
            task.cancel()
    return delays


async def _send_request(port: int, request: Request) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """Write raw HTTP, because 1,000 clients of an HTTP library would compete with the server for CPU."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    body = request.body or b""
    headers = request.headers | {"Host": "127.0.0.1", "Connection": "close", "Accept-Encoding": "gzip"}
    lines = "".join(f"{name}: {value}\r\n" for name, value in (headers | {"Content-Length": str(len(body))}).items())
    writer.write(f"{request.method} {request.path} HTTP/1.1\r\n{lines}\r\n".encode() + body)
    return reader, writer


async def _fetch_content(port: int, request: Request) -> bytes:
    reader, writer = await _send_request(port, request)
    head, _, content = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    if not head.startswith(b"HTTP/1.1 2"):
        raise RequestError(f"{request.path} returned {head[:40]!r}")
    return gzip.decompress(content) if b"content-encoding: gzip" in head.lower() else content
