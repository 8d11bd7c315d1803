"""Builds a Windows Python with this checkout's wheel in `.wine/`, and runs its commands under Wine."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.server import PATIENCE, Server, free_port

CHECKOUT = Path(__file__).resolve().parents[2]
HOME = CHECKOUT / ".wine"
PYTHON = HOME / "python"
VERSION = "3.11"  # 3.12 asks for WMI, at which Wine 8 aborts.
COMPILER = "x86_64-w64-mingw32-gcc"
NEEDS = """\
This needs micromamba, Wine and MinGW. On Debian, the last two come with:
  sudo apt-get install --no-install-recommends wine wine64 gcc-mingw-w64-x86-64-win32"""
ENTRY_POINT = "from config.cli import main; main()"


def to_windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def make_environment(**more):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "DATABASE_URL"))}
    return inherited | {
        "WINEPREFIX": str(HOME / "prefix"),
        "WINEPATH": ";".join(map(to_windows_path, [PYTHON, PYTHON / "Library" / "bin"])),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",  # Or Wine would offer to download Mono and Gecko.
        "LC_ALL": "C.UTF-8",
        **more,
    }


def build():
    """Make whatever `.wine/` lacks, and install the checkout as it now stands."""
    assert all(map(shutil.which, ["micromamba", "wine", COMPILER])), NEEDS
    HOME.mkdir(exist_ok=True)

    def run(*command, **variables):
        subprocess.run(command, env=make_environment(**variables), check=True)

    if not (HOME / "prefix").exists():
        run("wine", "winecfg", "-v", "win10")
    if not (PYTHON / "python.exe").exists():
        options = ["--yes", "--prefix", PYTHON, "--platform", "win-64", "--channel", "conda-forge"]
        run("micromamba", "create", *options, f"python={VERSION}", CONDA_OVERRIDE_WIN="10")
    source = Path(__file__).with_name("bcryptprimitives.c")
    run(COMPILER, "-shared", "-o", PYTHON / "bcryptprimitives.dll", source, "-ladvapi32")
    uv = [sys.executable, "-m", "uv"]
    with TemporaryDirectory() as built:
        run(*uv, "build", "--quiet", "--wheel", "--out-dir", built, CHECKOUT)
        platform = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", VERSION]
        options = ["--only-binary", ":all:", "--reinstall-package", "musterbook"]
        target = ["--target", PYTHON / "Lib" / "site-packages"]
        run(*uv, "pip", "install", *platform, *options, *target, *Path(built).glob("*.whl"))


def share_folder(folder):
    """Have Wine show a local folder as a network share, and return its UNC path."""
    link = HOME / "prefix" / "dosdevices" / "unc" / "nas" / "share"
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(folder)
    return r"\\nas\share"


def start_python(data, *arguments, **variables):
    """Start the Windows Python. Its output is a pipe, so it is in cp1252. Wine gives it no valid handle for a file."""
    return subprocess.Popen(
        ["wine", PYTHON / "python.exe", *map(str, arguments)],
        env=make_environment(MUSTERBOOK_DATA=to_windows_path(data), **variables),
        cwd=data.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="cp1252",
        errors="replace",
        start_new_session=True,
    )


def run_python(data, *arguments, status=0):
    process = start_python(data, *arguments)
    output, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, output
    assert "Traceback" not in output, output
    return output.strip()


def musterbook(data, *arguments, status=0):
    """Run a command to its end, and return its output."""
    return run_python(data, "-c", ENTRY_POINT, *arguments, status=status)


def press_ctrl_c(server):
    """Send what Wine turns into Windows' Ctrl-C event, and return the server's exit status."""
    os.killpg(server.process.pid, signal.SIGINT)
    return server.process.wait(PATIENCE)


@contextmanager
def serving(data, **variables):
    port = free_port()
    log = data.with_name(f"{port}.log")
    log.touch()
    process = start_python(data, "-c", ENTRY_POINT, "serve", "--port", port, **variables)

    def copy_output():
        with log.open("a", buffering=1) as file:
            file.writelines(process.stdout)

    threading.Thread(target=copy_output, daemon=True).start()
    try:
        server = Server(process, port, data, log, None)
        server.wait_for("Pango")  # This is the last message. A kill before it would strand the process that finds it.
        yield server
    finally:
        process.kill()
        process.wait(PATIENCE)
