"""A slow connection to the benchmark's own server.

Chromium's own throttling misses a service worker's requests, and hides the server's time inside the latency.
"""

import asyncio
import threading
from contextlib import contextmanager, suppress

RTT = 0.15
BYTES_A_SECOND = 1_600_000 / 8
PACKET = 1460


class Direction:
    """One direction of the line, whose bandwidth all connections share a packet at a time."""

    def __init__(self):
        self._free_at = 0

    async def carry(self, reader, writer):
        clock = asyncio.get_running_loop()
        with suppress(ConnectionError):
            while packet := await reader.read(PACKET):
                self._free_at = max(self._free_at, clock.time()) + len(packet) / BYTES_A_SECOND
                clock.call_at(self._free_at + RTT / 2, _deliver, writer, packet)
                # Waking a packet early keeps the line full although timers are late.
                await asyncio.sleep(self._free_at - clock.time() - PACKET / BYTES_A_SECOND)
        await asyncio.sleep(max(self._free_at - clock.time(), 0) + RTT)
        writer.close()


def _deliver(writer, packet):
    if not writer.is_closing():
        writer.write(packet)


@contextmanager
def slow_line(server):
    """Give an address on loopback that leads to the server over the slow line."""
    up = Direction()
    down = Direction()

    async def relay(from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(up.carry(from_browser, to_server), down.carry(from_server, to_browser))

    async def serve():
        async with await asyncio.start_server(relay, "127.0.0.1", 0) as listener:
            ports.append(listener.sockets[0].getsockname()[1])
            started.set()
            await asyncio.to_thread(ended.wait)

    ports = []
    started = threading.Event()
    ended = threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    started.wait()
    try:
        yield f"http://127.0.0.1:{ports[0]}"
    finally:
        ended.set()
        thread.join()
