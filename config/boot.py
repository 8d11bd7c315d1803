import os

import django


def start_django(settings: str = "config.settings") -> None:
    """Load Django for a command, whatever DJANGO_SETTINGS_MODULE another project has left in the shell."""
    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    django.setup()
