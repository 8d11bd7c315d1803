"""The released database, with a cached PDF and a job in it, is upgraded and served by the real server."""

import gzip
import re
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener
from uuid import UUID

import pytest

import tests
from tests.characters.files import pdf_text
from tests.conftest import PASSWORD
from tests.server import PATIENCE, query, serving, wait_until

RELEASED = Path(tests.__file__).parent / "frozen" / "1" / "musterbook.sqlite3.gz"
SQLITE = {"DATABASE_URL": ""}
OLD_ROWS = (
    "INSERT INTO printing_copy (key, made_at, size, undrawable, data) VALUES ('old', datetime(), 1, '', x'00')",
    """INSERT INTO printing_job (member_id, kind, key, done, total, finished, started_at, heard_at)
       SELECT id, 'party', 'old', 1, 1, true, datetime(), datetime() FROM campaigns_member WHERE role = 'owner'""",
    """INSERT INTO printing_preference SELECT user_id, '{"size": "letter"}' FROM campaigns_member""",
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("released")
    (data / "musterbook.sqlite3").write_bytes(gzip.decompress(RELEASED.read_bytes()))
    for statement in OLD_ROWS:
        query(data, statement, SQLITE)
    with serving(data, env=SQLITE) as server:
        yield server


def test_the_cache_and_its_jobs_are_gone(server):
    assert server.query("SELECT name FROM sqlite_master WHERE name = 'printing_copy'") == []
    assert server.query("SELECT id FROM printing_job WHERE kind = 'party'") == []


def test_print_options_are_kept(server):
    assert server.query("SELECT DISTINCT json_extract(paper, '$.size') FROM printing_preference") == [("letter",)]


def test_the_servers_own_worker_prints_a_job(server):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def get(path):
        return browser.open(server.url + path, timeout=PATIENCE).read()

    def post(path, **form):
        form["csrfmiddlewaretoken"] = re.search(r'"csrfmiddlewaretoken" value="(\w+)"', get(path).decode())[1]
        browser.open(server.url + path, urlencode(form).encode(), timeout=PATIENCE).close()

    [(gm,)] = server.query(
        "SELECT username FROM campaigns_member JOIN accounts_user u ON u.id = user_id WHERE role = 'owner'"
    )
    [(campaign, npc)] = server.query("SELECT campaign_id, character_id FROM campaigns_seat WHERE npc")
    address = f"/campaigns/{UUID(campaign)}/print/"
    post("/accounts/sign-in/", login=gm, password=PASSWORD)
    post(address, size="letter", kind="cards", cards=UUID(npc))
    wait_until(lambda: b"is being made" not in get(f"{address}cards/"))
    assert "the jar" in pdf_text(get(f"{address}cards.pdf")).casefold()
