"""The main job against the Windows build, under Wine, from Chromium on Linux. Only `make wine` runs this file.

The Windows build has no Pango, as on most Windows machines.
"""

import io
import re

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser.conftest import browser  # noqa: F401
from tests.browser.driver import finish, number, open_step, press, print_text, saved, sign_up, start, tab, take, write
from tests.server import wait_until
from tests.wine import windows

PHOTO = windows.CHECKOUT / "tests" / "characters" / "services" / "turned.heic"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    windows.build()
    return tmp_path_factory.mktemp("wine")


@pytest.fixture(scope="module")
def data(home):
    """The data folder. Its name has a space, and letters that cp1252 has and has not."""
    return home / "Zoë Łukasz"


@pytest.fixture(scope="module")
def server(data):
    with windows.serving(data) as running:
        yield running
    assert "Traceback" not in running.output(), running.output()


@pytest.fixture
def new_page(browser):  # noqa: F811
    contexts = []

    def open_page(server):
        contexts.append(browser.new_context(base_url=server.url, service_workers="block"))
        contexts[-1].set_default_timeout(60_000)
        page = contexts[-1].new_page()
        sign_up(page)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page, server):
    return new_page(server)


def start_campaign(page):
    page.goto("/campaigns/")
    page.get_by_label("Campaign name").fill("The Long Haul")
    page.get_by_label("Ad Astra").check()
    page.get_by_role("button", name="Start the campaign").click()
    return page.get_by_label("Invitation link", exact=True).input_value()


def seat_tamsin(player, invitation):
    take(player, "ad-astra", "Tamsin Vor")
    sheet = player.url
    player.goto(invitation)
    player.get_by_role("button", name="Join and choose a character").click()
    with player.expect_navigation():
        player.get_by_role("button", name="Bring Tamsin Vor").click()
    player.goto(sheet)


def test_it_is_windows(data):
    assert windows.run_python(data, "-c", "import sys; print(sys.platform, sys.stdout.encoding)") == "win32 cp1252"


def test_the_start_gives_the_reason_why_pango_did_not_load(server):
    server.wait_for("did not load: cannot load library")


def test_a_port_in_use_is_refused(server):
    refusal = windows.musterbook(server.data, "serve", "--port", server.port, status=1)
    assert "another program is using it" in refusal


def test_the_qr_code_can_be_printed(data):
    script = "import config.startup as s; s.start_django(); import config.server.running as r; r._print_qr_code('x')"
    assert "\x1b[7m" in windows.run_python(data, "-c", script)


def test_a_character_is_built_and_printed(page):
    start(page, "Psi Morphs")
    write(page, "Code name", "Zoë Łapa")
    open_step(page, "review")
    press(page, "Finish it for me")
    finish(page)
    hp = number(page, "hp").inner_text()
    page.get_by_role("link", name="Download PDF").click()
    page.wait_for_url("**/paper/*")
    assert re.search(rf"Zoë Łapa.*Hit points \D*{hp}\b", print_text(page))


def test_a_phones_photo_becomes_a_portrait(page):
    start(page, "The Cradle")
    open_step(page, "details")
    page.get_by_label("Portrait").set_input_files(PHOTO)
    saved(page)
    expect(page.get_by_role("link", name="Choose the crop")).to_be_visible(timeout=60_000)


def test_a_roll_is_pushed_to_the_gms_screen(page, new_page, server):
    player = new_page(server)
    seat_tamsin(player, start_campaign(page))
    tab(page, "Play")
    player.get_by_role("button", name="Melee attack").first.click()
    expect(page.locator("#log")).to_contain_text("Tamsin Vor: Melee attack")


def test_the_party_is_printed(page, new_page, server):
    seat_tamsin(new_page(server), start_campaign(page))
    page.goto(f"{page.url}print/")
    page.get_by_role("button", name="Print the party").click()
    page.wait_for_url("**/paper/*")
    assert re.search(r"ROSTER The Long Haul.*Tamsin Vor.*Hit points", print_text(page))


def test_an_export_is_imported_by_another_account(page, new_page, server):
    take(page, "cradle", "Ilse Kade")
    page.goto("/data/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download everything").click()
    other = new_page(server)
    other.goto("/data/")
    other.get_by_label("A character file or an archive").set_input_files(download.value.path())
    with other.expect_navigation():
        other.get_by_role("button", name="Import").click()
    other.goto("/")
    expect(other.get_by_role("link", name="Ilse Kade").first).to_be_visible()


def test_a_workbook_is_imported(page):
    workbook = Workbook()
    workbook.active.append(["Name", "Price"])
    workbook.active.append(["Łuk of Ærø", 20])
    file = io.BytesIO()
    workbook.save(file)
    start_campaign(page)
    page.goto(f"{page.url}content/?kind=gear")
    page.get_by_role("link", name="Paste or upload").click()
    page.get_by_label("Or choose a file").set_input_files(
        {"name": "gear.xlsx", "mimeType": "", "buffer": file.getvalue()}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import 1 entry").click()
    expect(page.get_by_role("link", name="Edit Łuk of Ærø")).to_be_visible()


def test_a_backup_taken_while_serving_is_restored(page, server, home):
    take(page, "cradle", "Ilse Kade")
    key = page.url.split("/")[-2].replace("-", "")
    backup = windows.to_windows_path(home / "my backup.sqlite3")
    windows.musterbook(server.data, "backup", backup)
    other = home / "restored"
    windows.musterbook(other, "demo")
    windows.musterbook(other, "restore", backup)
    with windows.serving(other) as restored:
        found = restored.query(f"SELECT name FROM characters_character WHERE id = '{key}'")
    assert found == [("Ilse Kade",)]


def test_a_backup_goes_to_a_network_share_and_comes_back(server, home, tmp_path):
    backup = windows.musterbook(server.data, "backup", windows.share_folder(tmp_path) + "\\")
    assert backup.startswith(r"\\nas\share")
    assert "Restored" in windows.musterbook(home / "from the share", "restore", backup)


def test_it_backs_itself_up_into_both_folders(home, tmp_path):
    data = home / "by itself"
    windows.musterbook(data, "admin", "Robin")
    with windows.serving(data, MUSTERBOOK_SECOND_BACKUPS=windows.to_windows_path(tmp_path)) as server:
        server.wait_for("The last backup is from")
    [copy] = tmp_path.iterdir()
    assert copy.read_bytes() == (data / "backups" / copy.name).read_bytes()


def test_a_restore_is_refused_while_serving(server, home):
    backup = windows.to_windows_path(home / "unused.sqlite3")
    windows.musterbook(server.data, "backup", backup)
    assert "Musterbook is running" in windows.musterbook(server.data, "restore", backup, status=1)


def test_the_worker_does_not_outlive_the_server(server):
    with windows.serving(server.data) as second:
        second.process.kill()
        wait_until(second.is_closed)


def test_ctrl_c_stops_it_cleanly_with_a_sheet_open(page, server):
    take(page, "cradle", "Ilse Kade")
    assert windows.press_ctrl_c(server) == 0
    assert server.is_closed()
    assert not (server.data / "musterbook.sqlite3-wal").exists()
    assert not re.search("Traceback|ERROR|WARNING", server.output())
