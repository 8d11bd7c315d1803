import os

import django


def start_django(settings: str = "config.settings") -> None:
    """Load Django for a command, whatever DJANGO_SETTINGS_MODULE another project has left in the shell."""
    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    django.setup()


def start_with_database(settings: str = "config.settings") -> None:
    """Load Django and bring the database up to date."""
    start_django(settings)
    from config.storage.upgrading import bring_up_to_date

    bring_up_to_date()
