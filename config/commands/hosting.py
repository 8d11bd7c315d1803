"""The commands that serve an installation and look after its data."""

import os
import signal
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from config.startup import start_django

BACKUP_EXTENSIONS = {".sqlite3", ".sqlite", ".db", ".bak", ".backup"}
"""Any other name may be that of a disk that is not plugged in, such as usb2.0."""

app = Typer()


@app.command()
def serve(
    port: Annotated[int, Option(min=1, max=65535, description="The port to listen on.")] = 8000,
    lan: Annotated[bool, Option("--lan", description="Let phones on this network in, and show a QR code.")] = False,
    lan_address: Annotated[str, Option(metavar="IP", description="As --lan, at this one of its addresses.")] = "",
    host: Annotated[str, Option(metavar="IP", description="The address to listen on.  [default: 127.0.0.1]")] = "",
    workers: Annotated[int, Option(min=1, max=64, description="How many processes. Windows has one.")] = 2,
    no_browser: Annotated[bool, Option("--no-browser", description="Do not open the site in a browser.")] = False,
) -> None:
    """Start the web server."""
    from config.server.address import remember_address
    from config.server.desktop import is_on_a_desktop
    from config.server.lan import adopt_lan_address
    from config.server.prepare import prepare_installation
    from config.server.running import require_free_port, run_server

    # A server that has a public address is there for other people.
    open_browser = not no_browser and not os.environ.get("MUSTERBOOK_URL") and is_on_a_desktop()
    lan = lan or bool(lan_address)
    if lan and host:
        raise BadParameter("--lan chooses the address, so leave out --host.")
    try:
        host = str(ip_address("0.0.0.0" if lan else host or "127.0.0.1"))
    except ValueError:
        raise BadParameter(f"{host!r} is not an IP address, such as 0.0.0.0 for all.", param_hint="--host") from None
    if lan:
        adopt_lan_address(port, lan_address)
    require_free_port(host, port)
    prepare_installation()
    remember_address(host, port)
    run_server(host, port, workers=workers, lan=lan, open_browser=open_browser)


@app.command()
def backup(
    # It is text, because a Path forgets the slash that tells a folder from a file.
    file: Annotated[str, Argument(description="A folder, or a new .sqlite3 file.", show_default=False)] = "",
) -> None:
    """Save everything to one file, even while serving. By default it goes into the backups folder."""
    start_django()
    from config.backups.files import require_folder
    from config.backups.saving import back_up
    from config.database.errors import StorageError, describe_database, exit_on_failure

    _clean_up_when_ended()
    path = Path(file) if file else None
    with exit_on_failure(f"Cannot back up {describe_database()}"):
        if path and file.endswith(("/", "/.", os.sep)):
            require_folder(path)
        if path and not path.is_dir() and BACKUP_EXTENSIONS.isdisjoint(map(str.lower, path.suffixes)):
            raise StorageError(
                f"there is no folder {path}. Make it, or plug its disk in. For a file, write {path}.sqlite3"
            )
        print(back_up(path))


@app.command()
def restore(
    file: Annotated[Path, Argument(description="A backup.")],
    exact: Annotated[bool, Option("--exact", description="Also bring back old passwords and revoked links.")] = False,
    revoke_all: Annotated[bool, Option("--revoke-all", description="Revoke every link, token and sign-in.")] = False,
) -> None:
    """Go back to a backup, keeping what it replaces. What has been revoked since stays revoked."""
    if exact and revoke_all:
        raise BadParameter("--exact revokes nothing, so leave out --revoke-all.")
    start_django()
    from config.backups.restoring import restore_backup
    from config.database.errors import exit_on_failure

    _clean_up_when_ended()
    with exit_on_failure(f"Cannot restore {file}"):
        job = restore_backup(file, "nothing" if exact else "all" if revoke_all else "since")
    print(f"Restored {file}.")
    if job.revoked:
        print("Not brought back:", ", ".join(f"{name} ({count})" for name, count in job.revoked.items()))
        print("To bring those back too, restore once more with --exact.")
    if not job.is_certain and not exact and not revoke_all:
        known = job.witness or "this backup"
        print(f"Nothing here tells what was revoked after {known} was made, so all of that works again.")
        print("To revoke every link, token and sign-in, restore once more with --revoke-all.")
    if job.kept.exists():
        print(f"What it replaced is in {job.kept}")


# It takes no address, because other users of a machine can read a command line and so the password.
@app.command()
def move_to_postgresql() -> None:
    """Copy SQLite's data to PostgreSQL. DATABASE_URL must name an empty database."""
    start_django()
    from config.backups.restoring import copy_to_postgresql
    from config.database.errors import describe_database, exit_on_failure

    _clean_up_when_ended()
    with exit_on_failure("Nothing was moved"):
        count = copy_to_postgresql()
    print(f"Copied {count:,} rows to {describe_database()}. Keep DATABASE_URL set from now on.")
    print("The SQLite file is still in the data folder, and is no longer used.")


def _clean_up_when_ended() -> None:
    """Let `kill` and a closed terminal end the command as Ctrl-C does, which deletes its unfinished file."""
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
