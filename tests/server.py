"""Run the real `musterbook serve` on loopback."""

import os
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener

MUSTERBOOK = Path(sysconfig.get_path("scripts"), "musterbook")
PATIENCE = 120  # Seconds; generous, as it only ends a test that has already failed.


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(0.05)


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    data: Path
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def output(self):
        return self.log.read_text()

    def wait_for(self, text):
        wait_until(lambda: text in self.output() or self.process.poll() is not None)
        assert text in self.output(), self.output()

    def get(self, path, headers=None):
        """Return the headers and the body."""
        request = Request(self.url + path, headers=headers or {})
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return response.headers, response.read()


@contextmanager
def serving(data, *, command=MUSTERBOOK, env=None):
    port = free_port()
    with TemporaryDirectory() as elsewhere, Path(elsewhere, "log").open("w") as log:
        process = subprocess.Popen(
            [command, "serve", "--port", str(port)],
            env=os.environ | {"MUSTERBOOK_DATA": str(data)} | (env or {}),
            cwd=elsewhere,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            server = Server(process, port, data, Path(log.name))
            server.wait_for(server.url)
            yield server
        finally:
            process.terminate()
            process.wait(PATIENCE)
