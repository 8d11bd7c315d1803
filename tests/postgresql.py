"""A throwaway PostgreSQL, started on first use and gone when the tests end. It listens only on a private socket."""

import atexit
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import psycopg

# In the environment, so that xdist's workers and programs that tests start agree with their parent.
UNDER_TEST = "TESTS_ON_POSTGRESQL"
SOCKET_FOLDER = "TESTS_POSTGRESQL_FOLDER"


def is_under_test():
    return UNDER_TEST in os.environ


def url(name):
    if SOCKET_FOLDER not in os.environ:
        os.environ[SOCKET_FOLDER] = _start()
    return f"postgresql://musterbook@{quote(os.environ[SOCKET_FOLDER], safe='')}/{name}"


def database_for(folder):
    """The address of a database that is empty at first, and the same for the same folder."""
    name = f"data_{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
    with psycopg.connect(url("postgres"), autocommit=True) as server:
        if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
            server.execute(f"CREATE DATABASE {name}")
    return url(name)


def _start():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    assert initdb, 'PostgreSQL is not installed. "make test" installs it.'
    folder = tempfile.mkdtemp(prefix="musterbook-pg-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        command = [Path(initdb).with_name(program), "--pgdata", f"{folder}/data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "--username=musterbook", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
    run("pg_ctl", "start", "--log", f"{folder}/log", "--options", f"-k {folder} -c listen_addresses= -N 200")
    atexit.register(run, "pg_ctl", "stop", "--mode=immediate")
    return folder
