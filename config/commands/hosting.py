"""The commands that serve an installation and look after its data."""

import os
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from config.startup import start_django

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
def backup(file: Annotated[Path | None, Argument(description="A new file, or a folder.")] = None) -> None:
    """Save everything to one file, even while serving. By default it goes into the data folder's backups."""
    start_django()
    from config.backups.saving import back_up
    from config.database.errors import describe_database, exit_on_failure

    with exit_on_failure(f"Cannot back up {describe_database()}"):
        print(back_up(file))


@app.command()
def restore(file: Annotated[Path, Argument(description="A file that `musterbook backup` wrote.")]) -> None:
    """Go back to a backup, keeping what it replaces."""
    start_django()
    from config.backups.restoring import restore_backup
    from config.database.errors import exit_on_failure

    with exit_on_failure(f"Cannot restore {file}"):
        replaced = restore_backup(file)
    print(f"Restored {file}.")
    if replaced:
        print(f"What it replaced is in {replaced}")


# It takes no address, because other users of a machine can read a command line and so the password.
@app.command()
def move_to_postgresql() -> None:
    """Copy SQLite's data to PostgreSQL. DATABASE_URL must name an empty database."""
    start_django()
    from config.backups.restoring import copy_to_postgresql
    from config.database.errors import describe_database, exit_on_failure

    with exit_on_failure("Nothing was moved"):
        count = copy_to_postgresql()
    print(f"Copied {count:,} rows to {describe_database()}. Keep DATABASE_URL set from now on.")
    print("The SQLite file is still in the data folder, and is no longer used.")
