import io
import sys
from types import SimpleNamespace

import pytest

from config.server import desktop, prepare, running
from tests.server import free_port, run_command


@pytest.fixture
def sit_at(monkeypatch):
    def sit(platform, variables, terminal=True, files=()):
        stdout = SimpleNamespace(isatty=lambda: terminal)
        monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform=platform, stdout=stdout))
        monkeypatch.setattr(desktop, "os", SimpleNamespace(environ=variables))
        monkeypatch.setattr(desktop, "CONTAINER_FILES", files)

    return sit


@pytest.mark.parametrize(
    ("platform", "variables", "expected"),
    [
        ("win32", {}, True),
        ("darwin", {}, True),
        ("linux", {"WAYLAND_DISPLAY": "wayland-0"}, True),
        ("linux", {}, False),
        ("linux", {"DISPLAY": ":10", "SSH_CONNECTION": "yes"}, False),
        ("darwin", {"SSH_TTY": "/dev/ttys001"}, False),
        ("linux", {"DISPLAY": ":0", "container": "podman"}, False),
    ],
)
def test_a_desktop_is_the_machines_own_screen(sit_at, platform, variables, expected):
    sit_at(platform, variables)
    assert desktop.is_on_a_desktop() is expected


def test_a_service_or_a_test_is_on_no_desktop(sit_at):
    sit_at("win32", {}, terminal=False)
    assert not desktop.is_on_a_desktop()


def test_a_container_with_a_terminal_and_a_display_is_no_desktop(sit_at, tmp_path):
    sit_at("linux", {"DISPLAY": ":0"}, files=[tmp_path])
    assert not desktop.is_on_a_desktop()


@pytest.mark.parametrize(
    ("options", "public_address", "expected"),
    [([], "", True), (["--no-browser"], "", False), ([], "https://muster.example", False)],
)
def test_a_desktop_gets_a_browser_unless_declined_or_public(sit_at, monkeypatch, options, public_address, expected):
    sit_at("win32", {})
    asked = {}
    monkeypatch.setenv("MUSTERBOOK_URL", public_address)
    monkeypatch.setattr(prepare, "prepare_installation", lambda: None)
    monkeypatch.setattr(running, "run_server", lambda *arguments, **given: asked.update(given))
    run_command(["serve", "--port", str(free_port()), *options])
    assert asked["open_browser"] is expected


@pytest.mark.parametrize(("encoding", "dark"), [("utf-8", "█"), ("cp437", "█"), ("cp1252", "\x1b[7m")])
def test_the_qr_code_is_drawn_in_what_the_output_can_encode(monkeypatch, encoding, dark):
    output = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", output)
    running._print_qr_code("http://192.168.7.7:8000/")
    output.seek(0)
    assert dark in output.read()
