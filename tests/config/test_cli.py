import os
import subprocess
import sys

import pytest

from config.server import running
from tests.server import MUSTERBOOK, run_command


def test_no_command_gets_the_usage(capsys):
    assert run_command([]) == 2
    assert "Usage: musterbook" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["-h", "--help"])
def test_help_lists_every_command(capsys, option):
    assert run_command([option]) == 0
    listed = {line.split()[0] for line in capsys.readouterr().out.partition("Commands:\n")[2].splitlines()}
    assert listed == {
        *("serve", "backup", "restore", "move-to-postgresql"),
        *("admin", "invite", "reset-password", "demo", "import"),
        *("check", "sheet", "random", "pack"),
    }


def test_reading_the_command_line_loads_nothing_heavy():
    script = "import sys, config.cli; config.cli.app(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "config.commands.hosting" in loaded
    assert not loaded & {"django", "weasyprint", "granian", "rich", "filelock", "rulesets"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--host", "[bold]here"], "'[bold]here' is not an IP address"), (["--lan", "--host", "::1"], "leave out --host")],
)
def test_an_address_that_cannot_be_served_on_is_refused(capsys, arguments, message):
    assert run_command(["serve", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_ctrl_c_ends_a_command_with_the_status_that_shells_expect(monkeypatch):
    def interrupt(host, port):
        raise KeyboardInterrupt

    monkeypatch.setattr(running, "require_free_port", interrupt)
    assert run_command(["serve"]) == 130


def test_a_closed_pipe_ends_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    ended = subprocess.run([MUSTERBOOK, "random", "ail"], stdout=writer, stderr=subprocess.PIPE, env=buffered)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_a_traceback_shows_no_local_variables():
    script = (
        "import os, config.cli, config.commands.accounts as accounts\n"
        "accounts.start_with_database = lambda password=os.environ['PASSWORD']: 1 / 0\n"
        "config.cli.main(['invite'])"
    )
    env = os.environ | {"PASSWORD": "hunter2"}
    ended = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert "ZeroDivisionError" in ended.stderr
    assert "hunter2" not in ended.stderr
