import os
import subprocess
import sys

import pytest

from config.cli import main
from config.commands import serve


def test_no_command_gets_the_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "usage: musterbook" in capsys.readouterr().err


def test_reading_the_command_line_loads_nothing_heavy():
    script = "import sys, config.cli; config.cli._parser(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "config.commands.serve" in loaded
    assert not loaded & {"django", "weasyprint", "pydantic", "granian"}


def test_ctrl_c_ends_a_command_quietly(monkeypatch):
    def interrupted(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(serve, "run", interrupted)
    assert main(["serve"]) == 130


def test_a_closed_pipe_ends_a_command_quietly():
    script = "from config import cli; from config.commands import serve; serve.run = print; exit(cli.main(['serve']))"
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([sys.executable, "-c", script], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")
