from django.conf import settings
from django.core.management import call_command
from django.db import connection

from config.storage import schema
from config.storage.errors import explained


def bring_up_to_date() -> None:
    """Migrate the installation's database, or stop the program with the reason."""
    with explained(f"Cannot use {whereabouts()}"):
        schema.refuse_newer(connection)
        call_command("migrate", interactive=False, verbosity=0)


def whereabouts() -> str:
    if connection.vendor == "sqlite":
        return f"the data folder {settings.DATA_DIR}"
    return f"the PostgreSQL database {connection.settings_dict['NAME']}"
