"""Cut, stalled and oversized transfers, against the real server."""

import gzip
import http.client
import io
import json
import re
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from characters.common.http import LARGEST_REQUEST
from config.server.handler import THREADS
from tests import postgresql
from tests.characters.support import Controls
from tests.config.installation import python
from tests.server import PATIENCE, begin_request, serving, wait_until
from tests.support import case

# The portraits make the account's archive larger than all the buffers between the server and a client.
FILL = """
import json, random
from django.test import Client
from characters.models import Campaign, User
from characters.services.seats import join_campaign
from characters.services.portraits import save_portrait
from tests.characters.support import make

user = User.objects.create_user("Robin")
for number in range(40):
    character = make(user, "cradle")
    save_portrait(character, random.Random(number).randbytes(300_000))
campaign = Campaign.objects.create(name="The Long Haul", game_id="cradle")
campaign.members.create(user=user, role="owner")
seated = make(user, "cradle")
join_campaign(seated, campaign, user)
client = Client()
client.force_login(user)
ids = {"character": character.pk, "campaign": campaign.pk, "seated": seated.pk}
print(json.dumps(ids | {"session": client.session.session_key}, default=str))
"""
CSRF = "c" * 32
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
CHUNKED = {"Transfer-Encoding": "chunked"}
OUR_CONNECTIONS = "application_name = 'musterbook' AND datname = current_database()"
STALLED = 3 * THREADS


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    made = json.loads(python(data, FILL))
    headers = {"Cookie": f"musterbook_session={made['session']}; musterbook_csrf={CSRF}", "X-CSRFToken": CSRF}
    step = reverse("step", args=[made["character"], "details"])
    return SimpleNamespace(data=data, headers=headers, step=step, **made)


def serving_alone(account, stall_seconds=10 * PATIENCE):
    """One worker gets every connection. By default nothing is dropped before a test would give up."""
    env = {"MUSTERBOOK_STALL_SECONDS": str(stall_seconds), "MUSTERBOOK_RATES": "off"}
    return serving(account.data, "--workers", "1", env=env)


@pytest.fixture(scope="module")
def server(account):
    with serving_alone(account) as running:
        yield running


@pytest.fixture(scope="module")
def impatient_server(account, server):
    """This one drops a stalled transfer after a second."""
    with serving_alone(account, stall_seconds=1) as running:
        yield running


def read_response(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def post(server, path, headers, body):
    with begin_request(server, "POST", path, headers, body) as connection, read_response(connection) as response:
        return response.status, response.read().decode()


def measured(body):
    return {"Content-Length": len(body)}


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


def read_step(server, account):
    text = server.get(account.step, account.headers)[1].decode()
    return Controls(SimpleNamespace(text=text, request={"PATH_INFO": account.step})).forms[-1]["fields"]


def fill_in_story(server, account, story):
    """The story comes last, so that a body that is cut short is still a valid form."""
    fields = read_step(server, account)
    del fields["story"]
    return urlencode(fields | {"story": story}, doseq=True).encode()


@contextmanager
def half_sent_uploads(server, account):
    headers = account.headers | FORM | {"Content-Length": 10_000}
    with ExitStack() as stack:
        yield [
            stack.enter_context(begin_request(server, "POST", account.step, headers, b"story=a"))
            for _ in range(STALLED)
        ]


@contextmanager
def unread_download(server, account):
    connection = begin_request(server, "GET", reverse("account_archive"), account.headers)
    with connection, read_response(connection) as response:
        assert response.status == 200
        yield response


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_save_that_is_cut_off_stores_nothing(server, account, in_chunks):
    before = read_step(server, account)["story"]
    body = fill_in_story(server, account, "x" * 6_000)
    headers = account.headers | FORM | (CHUNKED if in_chunks else measured(body))
    sent = chunk(body[:-5_000]) if in_chunks else body[:-5_000]
    with begin_request(server, "POST", account.step, headers, sent) as connection:
        connection.shutdown(socket.SHUT_WR)
        while connection.recv(65_536):  # The server hangs up when it has done with the request.
            pass
    assert read_step(server, account)["story"] == before


def test_a_whole_save_is_stored_although_its_sender_has_left(server, account):
    story = "Left before the answer came"
    body = fill_in_story(server, account, story)
    with server.locked():  # The save has to wait, and its sender leaves meanwhile.
        with begin_request(server, "POST", account.step, account.headers | FORM | measured(body), body):
            server.get("/health/")
        server.get("/health/")
    wait_until(lambda: read_step(server, account)["story"] == [story])


def test_a_chunked_upload_is_read_whole(server, account):
    count = "SELECT count(*) FROM characters_character"
    [(before,)] = server.query(count)
    body = encode_multipart(BOUNDARY, {"file": io.BytesIO(json.dumps(case("ail")).encode())})
    headers = account.headers | CHUNKED | {"Content-Type": MULTIPART_CONTENT}
    post(server, reverse("data"), headers, chunk(body[:100]) + chunk(body[100:]) + chunk(b""))
    assert server.query(count) == [(before + 1,)]


def test_half_sent_uploads_hold_up_nobody(server, account):
    with half_sent_uploads(server, account):
        assert server.get("/health/")[1] == b"ok\n"
        assert "story" in read_step(server, account)


def test_unread_downloads_hold_up_nobody(server, account):
    with ExitStack() as stack:
        for _ in range(THREADS + 1):
            stack.enter_context(unread_download(server, account))
        assert server.get("/health/")[1] == b"ok\n"
        assert "story" in read_step(server, account)


def test_a_stalled_upload_is_dropped(impatient_server, account):
    with half_sent_uploads(impatient_server, account) as connections:
        for connection in connections:
            assert connection.makefile("rb").read().startswith(b"HTTP/1.1 408")


def test_a_stalled_download_is_dropped_and_does_not_pass_for_whole(impatient_server, account):
    with unread_download(impatient_server, account) as response:
        impatient_server.wait_for("Dropped a download")
        with pytest.raises(http.client.IncompleteRead):
            response.read()


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_large_download_arrives_whole(server, account, encoding):
    _, body = server.get(reverse("account_archive"), account.headers | {"Accept-Encoding": encoding})
    with zipfile.ZipFile(io.BytesIO(gzip.decompress(body) if encoding == "gzip" else body)) as archive:
        assert archive.testzip() is None
    assert len(body) > 10_000_000


@pytest.mark.parametrize(
    ("path", "words"), [("/api/v1/check", '{"detail": "The body is larger than 64 MB."}'), ("/", "<h1")]
)
class TestTheLargestRequest:
    def test_a_larger_one_is_refused_before_its_body_is_sent(self, server, path, words):
        status, text = post(server, path, {"Content-Length": LARGEST_REQUEST + 1}, b"")
        assert status == 413
        assert words in text

    def test_a_larger_one_in_chunks_is_refused_before_it_ends(self, server, path, words):
        status, text = post(server, path, CHUNKED, chunk(bytes(LARGEST_REQUEST)) + b"1\r\nx")
        assert status == 413
        assert words in text


def test_a_print_job_goes_on_after_its_request_has_ended(server, account):
    body = urlencode({"kind": "party", "party": account.seated, "size": "a4"}).encode()
    address = reverse("campaign_print", args=[account.campaign])
    assert post(server, address, account.headers | FORM | measured(body), body)[0] == 302
    pdf = reverse("print_job_pdf", args=[account.campaign, "party"])

    def is_printed():
        with suppress(HTTPError):
            return server.get(pdf, account.headers)[1].startswith(b"%PDF")

    wait_until(is_printed)


def test_bad_connections_and_files_log_no_errors_or_warnings(account, server):
    with serving_alone(account) as second:
        with half_sent_uploads(second, account), unread_download(second, account):
            second.get("/static/vendor/fonts/fonts.css")
        second.process.terminate()
        second.process.wait(PATIENCE)
        assert not re.search("Traceback|ERROR|WARNING|Warning", second.output()), second.output()


@pytest.fixture
def running_server(tmp_path):
    with serving(tmp_path, "--workers", "1") as running:
        yield running


def test_a_crowd_leaves_a_worker_with_five_connections_at_most(running_server):
    with ThreadPoolExecutor(30) as crowd:
        list(crowd.map(running_server.get, ["/health/"] * 300))
    if postgresql.is_under_test():
        [(count,)] = running_server.query(f"SELECT count(*) FROM pg_stat_activity WHERE {OUR_CONNECTIONS}")
    else:
        count = count_open_files(running_server, "musterbook.sqlite3")
    assert 0 < count <= 5


def test_a_connection_that_postgresql_has_closed_is_replaced(tmp_path):
    with serving(tmp_path, "--workers", "1", env={"DATABASE_URL": postgresql.database_for(tmp_path)}) as server:
        with ThreadPoolExecutor(30) as crowd:
            list(crowd.map(server.get, ["/health/"] * 60))
        server.query(
            f"SELECT pg_terminate_backend(pid, {PATIENCE * 1000}) FROM pg_stat_activity WHERE {OUR_CONNECTIONS}"
        )
        assert server.get("/health/")[1] == b"ok\n"


def count_open_files(server, name):
    pid = server.process.pid
    count = 0
    for worker in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        for file in Path(f"/proc/{worker}/fd").iterdir():
            with suppress(FileNotFoundError):
                count += file.readlink().name == name
    return count


def test_stopping_finishes_a_request_that_is_under_way(account, server):
    with serving_alone(account) as second:
        body = fill_in_story(second, account, "Saved while stopping")
        headers = account.headers | FORM | measured(body)
        with begin_request(second, "POST", account.step, headers, body[:10]) as connection:
            second.get("/health/")
            second.process.terminate()
            wait_until(second.is_closed)
            connection.sendall(body[10:])
            assert read_response(connection).status < 400
    assert read_step(server, account)["story"] == ["Saved while stopping"]


def test_stalled_clients_do_not_keep_the_server_from_stopping(account, server):
    with serving_alone(account) as second, half_sent_uploads(second, account), unread_download(second, account):
        second.process.terminate()
        assert second.process.wait(PATIENCE) == 0
