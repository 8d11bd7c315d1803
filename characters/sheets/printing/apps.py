from typing import Any

from django.apps import AppConfig
from django.db.models.signals import pre_delete


class PrintingConfig(AppConfig):
    name = "characters.sheets.printing"

    def ready(self) -> None:
        # A signal, since a character also goes with its owner's account.
        pre_delete.connect(_forget, sender="characters.Character")


def _forget(instance: Any, **_: Any) -> None:
    from characters.sheets.printing import copies

    copies.forget_files_with(instance)
