import gzip
import os
import re
import signal
import subprocess
from urllib.error import HTTPError

import pytest

from tests import postgresql
from tests.server import MUSTERBOOK, PATIENCE, free_port, serving, wait_until

SIGN_IN = "/accounts/sign-in/"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as running:
        yield running


def refusal(data, port):
    ended = subprocess.run(
        [MUSTERBOOK, "serve", "--port", str(port)],
        env=os.environ | {"MUSTERBOOK_DATA": str(data)},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert ended.returncode != 0
    assert "Traceback" not in ended.stderr
    return ended.stderr


def test_pages_are_compressed(server):
    _, body = server.get(SIGN_IN, {"Accept-Encoding": "gzip"})
    assert b"Sign in" in gzip.decompress(body)


def test_static_files_are_compressed_and_named_after_their_content(server):
    _, page = server.get(SIGN_IN)
    [stylesheet] = re.findall(r"/static/vendor/bootstrap/bootstrap\.min\.\w{12}\.css", page.decode())
    headers, body = server.get(stylesheet, {"Accept-Encoding": "gzip"})
    assert "immutable" in headers["Cache-Control"]
    assert b"Bootstrap" in gzip.decompress(body)


def test_debug_is_off_and_errors_are_logged(server):
    with pytest.raises(HTTPError, match="400") as refused:
        server.get(SIGN_IN, {"Host": "other.example"})
    assert b"could not be read" in refused.value.read()
    server.wait_for("Invalid HTTP_HOST header")


def test_the_database_is_migrated_and_is_the_only_one(server):
    assert server.query("SELECT count(*) FROM accounts_user") == [(0,)]
    if postgresql.is_under_test():
        assert not {"musterbook.sqlite3", "secret-key"} & {file.name for file in server.data.iterdir()}
    else:
        assert server.query("PRAGMA journal_mode") == [("wal",)]


def test_the_health_address_answers_under_any_name(server):
    assert server.get("/health/", {"Host": "10.0.0.7:8000"})[1] == b"ok\n"


def test_a_port_that_another_musterbook_has_is_refused(server, tmp_path):
    assert f"port {server.port}: another program is using it" in refusal(tmp_path, server.port)


@pytest.mark.parametrize("port", ["0", "65536", "eighty"])
def test_an_impossible_port_is_refused(tmp_path, port):
    assert "Invalid value for '--port'" in refusal(tmp_path, port)


def test_a_file_is_refused_as_the_data_folder(tmp_path):
    (tmp_path / "file").touch()
    assert f"Cannot use the data folder {tmp_path / 'file'}: it is a file" in refusal(tmp_path / "file", free_port())


def test_a_damaged_database_is_reported_and_left_alone(tmp_path):
    database = tmp_path / "musterbook.sqlite3"
    database.write_text("not SQLite" * 100)
    assert "file is not a database" in refusal(tmp_path, free_port())
    assert database.read_text() == "not SQLite" * 100


@pytest.mark.parametrize(("send", "stop"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)])
def test_it_stops_cleanly(server, send, stop):
    with serving(server.data) as second:
        send(second.process.pid, stop)
        assert second.process.wait(PATIENCE) == 0
        assert not re.search("Traceback|ERROR|Warning", second.output())
        assert second.is_closed()


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGKILL])
def test_workers_do_not_outlive_the_server(server, stop):
    with serving(server.data) as second:
        second.process.send_signal(stop)
        wait_until(second.is_closed)


def test_a_later_start_keeps_the_collected_static_files(server):
    manifest = server.data / "musterbook-static" / "staticfiles.json"
    written = manifest.stat().st_mtime_ns
    with serving(server.data):
        assert manifest.stat().st_mtime_ns == written


def test_without_pango_pages_work_and_the_start_up_message_gives_the_cause(server, tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    with serving(server.data, env={"PYTHONPATH": str(tmp_path)}) as second:
        second.wait_for("did not load: cannot load library libpango-1.0-0")
        assert b"Sign in" in second.get(SIGN_IN)[1]
