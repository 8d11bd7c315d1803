"""The settings that the environment decides, in real processes."""

import json
import logging
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError

import pytest
from django.db import OperationalError, connection
from django.urls import get_resolver

from config import environment as from_environment
from config.database.postgresql import parse_database_url
from config.server.logs import RedactingFormatter
from tests import postgresql
from tests.config.installation import python, refused, succeeded
from tests.server import environment, musterbook, query, serving

PUBLIC = {"MUSTERBOOK_URL": "https://muster.example"}

BEHIND_A_PROXY = """
import json
from allauth.account.adapter import get_adapter
from django.test import Client

proxy = {"Host": "muster.example", "X-Forwarded-Proto": "https", "X-Forwarded-For": "198.51.100.1, 203.0.113.9"}
browser = Client(enforce_csrf_checks=True, headers=proxy)
page = browser.get("/accounts/sign-up/")
form = dict.fromkeys(["password1", "password2"], "seven red lanterns")
form |= {"username": "Robin", "csrfmiddlewaretoken": browser.cookies["musterbook_csrf"].value}
print(json.dumps({
    "hsts": page["Strict-Transport-Security"],
    "client": get_adapter().get_client_ip(page.wsgi_request),
    "posts": [
        browser.post("/accounts/sign-up/", form, headers={"Origin": origin}).status_code
        for origin in ["https://other.example", "https://muster.example"]
    ],
    "secure": sorted(name for name, cookie in browser.cookies.items() if cookie["secure"]),
    "plain": Client().get("/bin/", headers={"Host": "muster.example"}).url,
    "other host": browser.get("/", headers={"Host": "other.example"}).status_code,
    "health": Client().get("/health/").status_code,
}))
"""


@pytest.mark.slow
def test_the_public_address_alone_secures_the_site(tmp_path):
    assert json.loads(python(tmp_path, BEHIND_A_PROXY, PUBLIC | {"MUSTERBOOK_SIGN_UP": "open"})) == {
        "hsts": "max-age=31536000",
        "client": "203.0.113.9",
        "posts": [403, 302],
        "secure": ["musterbook_csrf", "musterbook_session"],
        "plain": "https://muster.example/bin/",
        "other host": 400,
        "health": 200,
    }


@pytest.mark.slow
def test_the_deployment_check_is_then_clean(tmp_path, settings):
    command = [sys.executable, settings.BASE_DIR / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    assert "no issues" in subprocess.check_output(command, env=environment(tmp_path, PUBLIC), text=True)


@pytest.mark.parametrize(
    ("given", "url"),
    [("HTTPS://Muster.Example:443/", "https://muster.example"), ("http://[fd00::1]:8000", "http://[fd00::1]:8000")],
)
def test_the_address_is_written_as_a_browser_would(monkeypatch, given, url):
    monkeypatch.setenv("MUSTERBOOK_URL", given)
    assert from_environment.read_public_address().url == url


@pytest.mark.parametrize("given", ["muster.example", "https://", "https://a.example/x", "ftp://a", "https://a:b@c"])
def test_an_address_that_cannot_work_is_refused(monkeypatch, given):
    monkeypatch.setenv("MUSTERBOOK_URL", given)
    with pytest.raises(SystemExit, match="MUSTERBOOK_URL must be"):
        from_environment.read_public_address()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["MUSTERBOOK_SIGN_UP", "MUSTERBOOK_PROXIES", "MUSTERBOOK_STALL_SECONDS", "DATABASE_URL", "EMAIL_URL"]
)
def test_a_mistyped_setting_stops_the_program(tmp_path, name):
    assert name in refused(musterbook(tmp_path, "invite", env={name: "mysql://invite"}))


@pytest.mark.parametrize(
    ("given", "on_the_internet"),
    [
        *((url, True) for url in ["https://a.example", "http://a.example:81", "https://10.0.0.2", "http://9.8.7.6"]),
        *((url, False) for url in ["", "http://192.168.1.5:8000", "http://[fd00::1]", "http://pi.local", "http://pi"]),
    ],
)
def test_only_plain_http_on_a_local_network_is_off_the_internet(monkeypatch, given, on_the_internet):
    monkeypatch.setenv("MUSTERBOOK_URL", given)
    assert from_environment.read_public_address().is_on_the_internet is on_the_internet


@pytest.mark.slow
@pytest.mark.parametrize(("url", "is_open"), [("https://muster.example", False), ("http://192.168.1.5:8000", True)])
def test_sign_up_is_by_invitation_by_default_on_the_internet(tmp_path, url, is_open):
    command = [sys.executable, "-c", "from config import settings; print(settings.SIGN_UP_IS_OPEN)"]
    printed = subprocess.check_output(command, env=environment(tmp_path, {"MUSTERBOOK_URL": url}), text=True)
    assert printed.strip() == str(is_open)


@pytest.mark.parametrize(
    ("url", "port"),
    [("smtp+ssl://m", 465), ("smtp+tls://m", 587), ("smtps://m", 587), ("smtp+ssl://m:2465", 2465), ("smtp://m", None)],
)
def test_a_mail_server_without_a_port_has_its_schemes(monkeypatch, url, port):
    monkeypatch.setenv("EMAIL_URL", url)
    assert from_environment.read_mail_settings().get("EMAIL_PORT") == port


def test_the_database_address_is_read_as_postgresql_reads_it():
    read = parse_database_url("postgres://me:p%40ss@db.example:6432/muster?sslmode=require")
    assert (read["NAME"], read["PASSWORD"]) == ("muster", "p@ss")
    assert read["OPTIONS"].items() >= {"user": "me", "host": "db.example", "port": "6432", "sslmode": "require"}.items()


@pytest.mark.slow
def test_a_missing_database_is_named_without_its_password(tmp_path):
    url = postgresql.url("missing").replace("musterbook@", "musterbook:hunter2@")
    reason = refused(musterbook(tmp_path, "invite", env={"DATABASE_URL": url}))
    assert '"missing" does not exist' in reason
    assert "hunter2" not in reason


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_first_starts_at_the_same_moment_agree_on_one_database_and_key(tmp_path, kind):
    env = {"DATABASE_URL": postgresql.database_for(tmp_path)} if kind == "postgresql" else {}
    folders = [tmp_path / (name if env else "one") for name in "abc"]
    script = "from django.conf import settings; print(settings.SECRET_KEY)"
    with ThreadPoolExecutor() as pool:
        [key] = set(pool.map(lambda folder: python(folder, script, env), folders))
    assert len(key) >= 50
    assert not query(folders[0], "SELECT app FROM django_migrations GROUP BY app, name HAVING count(*) > 1", env)
    assert not list(tmp_path.glob("*/backups/*"))


@pytest.mark.slow
def test_on_a_lan_it_shows_a_code_and_answers_to_its_address_in_plain_http(tmp_path):
    (tmp_path / "ifaddr.py").write_text(
        "from types import SimpleNamespace as Fake\n"
        "get_adapters = lambda: [Fake(nice_name='wlan0', ips=[Fake(ip='192.168.7.7')])]"
    )
    env = {"PYTHONPATH": str(tmp_path), "MUSTERBOOK_LOG": "requests"}
    with serving(tmp_path / "data", "--lan-address", "192.168.7.7", "--workers", "1", env=env) as server:
        server.wait_for("not encrypted")
        assert f"http://192.168.7.7:{server.port}/" in server.output()
        assert "█" in server.output()
        headers, _ = server.get("/accounts/sign-in/", {"Host": f"192.168.7.7:{server.port}"})
        assert "Secure" not in headers["Set-Cookie"]
        assert "Strict-Transport-Security" not in headers

        with pytest.raises(HTTPError, match="404"):
            server.get("/shared/SECRET/?next=SECRET")
        server.wait_for("GET /shared/[hidden]/ 404")
        assert "SECRET" not in server.output()


def test_the_log_hides_the_token_of_every_address_that_has_one():
    routes = [entry[0][0][0] for _, entries in get_resolver().reverse_dict.lists() for entry in entries]
    paths = [re.sub(r"%\(\w+\)s", "1", route.replace("%(token)s", "SECRET")) for route in routes if "token)" in route]
    assert len(paths) >= 4
    for path in paths:
        assert "SECRET" not in RedactingFormatter().format(
            logging.makeLogRecord({"name": "any", "msg": f"Error: /{path}"})
        )


@pytest.mark.django_db
def test_health_fails_with_the_database(client):
    def broken(*arguments):
        raise OperationalError("gone")

    assert client.get("/health/").status_code == 200
    with connection.execute_wrapper(broken):
        assert client.get("/health/").status_code == 503


@pytest.mark.slow
def test_commands_make_the_administrator_and_links_under_the_public_address(tmp_path):
    def run(*arguments):
        return musterbook(tmp_path, *arguments, env=PUBLIC)

    roles = "SELECT username, is_superuser FROM accounts_user"
    assert "https://muster.example/accounts/reset/" in succeeded(run("admin", "Ada"))
    assert query(tmp_path, roles) == [("Ada", True)]
    succeeded(run("admin", "ADA", "--remove"))
    assert query(tmp_path, roles) == [("Ada", False)]
    assert "cannot contain" in refused(run("admin", "<Ada>"))
    assert "https://muster.example/accounts/reset/" in succeeded(run("reset-password", "ada"))
    assert "no account named 'Bo'" in refused(run("reset-password", "Bo"))
    assert "https://muster.example/accounts/invited/" in succeeded(run("invite"))
    assert succeeded(run("invite", "--cancel")).endswith(": 1")
