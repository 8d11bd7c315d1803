"""Starting Django in a command or a web worker. Importing this module loads none of Django."""

import gc
import os


def start_django(settings: str = "config.settings") -> None:
    """Load Django, whatever DJANGO_SETTINGS_MODULE another project has left in the shell."""
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    django.setup()


def start_with_database(settings: str = "config.settings") -> None:
    """Load Django and bring the database up to date."""
    start_django(settings)
    from config.database.schema import open_database

    open_database()


def tune_gc() -> None:
    """Keep full garbage collections out of requests, by freezing all that Django and the views have loaded."""
    from django.urls import get_resolver

    get_resolver().url_patterns  # noqa: B018  This imports every view.
    gc.collect()
    gc.freeze()
    # A long career's evaluation makes tens of thousands of objects. At the default of 700 they outlive the young
    # collections, and so bring on full ones. The older generations come round sooner, or PDFs' layouts would pile up.
    gc.set_threshold(20_000, 2, 2)
