"""Run the real `musterbook serve` on loopback."""

import os
import socket
import sqlite3
import subprocess
import sysconfig
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener

import psycopg
import pytest

from config.cli import main
from tests import postgresql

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


def environment(data, env=None):
    """One data folder is one installation: in the PostgreSQL run it has a database, unless `env` says otherwise."""
    env = {"MUSTERBOOK_DATA": str(data), "MUSTERBOOK_DAILY_BACKUPS": "off"} | (env or {})
    if postgresql.is_under_test() and "DATABASE_URL" not in env:
        env["DATABASE_URL"] = postgresql.database_for(data)
    return os.environ | env


def musterbook(data, *arguments, env=None, typed=""):
    """Run a command to its end."""
    command = [MUSTERBOOK, *map(str, arguments)]
    env = environment(data, env)
    return subprocess.run(command, env=env, input=typed, capture_output=True, text=True, timeout=PATIENCE)


def run_command(arguments):
    """Run a command that needs no database in this process, and return its exit status."""
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    return ended.value.code


def connect(data, env=None):
    url = environment(data, env).get("DATABASE_URL")
    return psycopg.connect(url) if url else sqlite3.connect(data / "musterbook.sqlite3", timeout=20)


def query(data, sql, env=None):
    """Run one statement on an installation's database, of either kind, and return its rows."""
    with closing(connect(data, env)) as database, database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else []


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    data: Path
    log: Path
    env: dict | None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def output(self):
        return self.log.read_text()

    def query(self, sql):
        return query(self.data, sql, self.env)

    @contextmanager
    def locked(self):
        """Make every write to a character wait."""
        with closing(connect(self.data, self.env)) as database:
            database.execute("UPDATE characters_character SET revision = revision")
            yield

    def is_closed(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) != 0

    def wait_for(self, text):
        wait_until(lambda: text in self.output() or self.process.poll() is not None)
        assert text in self.output(), self.output()

    def get(self, path, headers=None):
        """Return the headers and the body."""
        request = Request(self.url + path, headers=headers or {})
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return response.headers, response.read()


def begin_request(server, method, path, headers, body=b""):
    """Send a request's head and as much of its body as is given, and return the open socket."""
    connection = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", *(f"{name}: {value}" for name, value in headers.items())]
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
    return connection


@contextmanager
def serving(data, *options, command=MUSTERBOOK, env=None):
    port = free_port()
    with TemporaryDirectory() as elsewhere, Path(elsewhere, "log").open("w") as log:
        process = subprocess.Popen(
            [command, "serve", "--port", str(port), *options],
            env=environment(data, env),
            cwd=elsewhere,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            server = Server(process, port, data, Path(log.name), env)
            server.wait_for(server.url)
            yield server
        finally:
            process.terminate()
            process.wait(PATIENCE)
