from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Count

from characters.common.changes import apply_changes, find_changes


def fold_versions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Reduce all but a character's two newest versions to their changes. Two files are in memory at a time."""
    versions = apps.get_model("history", "CharacterVersion").objects.using(schema_editor.connection.alias)
    counts = versions.order_by().values("character").annotate(count=Count("id"))
    for character in list(counts.filter(count__gt=2).values_list("character", flat=True)):
        _, second, *older = versions.filter(character=character).order_by("-id").values_list("id", flat=True)
        newer = versions.get(pk=second).file
        for pk in older:
            file = versions.get(pk=pk).file
            versions.filter(pk=pk).update(file=None, changes=list(find_changes(newer, file)))
            newer = file


def unfold_versions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    versions = apps.get_model("history", "CharacterVersion").objects.using(schema_editor.connection.alias)
    file: dict[str, Any] = {}
    for pk in list(versions.order_by("character", "-id").values_list("id", flat=True)):
        version = versions.get(pk=pk)
        file = version.file or apply_changes(file, version.changes or ())
        versions.filter(pk=pk).update(file=file, changes=None)


class Migration(migrations.Migration):
    dependencies = [("history", "0004_imported_marks")]

    operations = [migrations.RunPython(fold_versions, unfold_versions)]
