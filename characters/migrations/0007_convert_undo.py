from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from characters.common.hashing import fingerprint


def index_entries(entries: list[dict[str, Any]]) -> dict[str, Any]:
    return {f"{entry['kind']}:{entry['id']}": entry for entry in entries}


def convert_undo(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An item held what a change overwrote. It now also says what the change left, found by going back from the file."""
    characters = apps.get_model("characters", "Character").objects
    for pk in list(characters.values_list("pk", flat=True)):
        file, stack = characters.values_list("file", "undo").get(pk=pk)
        state = {"rulings": {}, "advances": []} | file | {"content": index_entries(file.get("content", []))}
        changes = []
        for number, item in reversed(list(enumerate(stack, 1))):
            parts = []
            for section, was in item["was"].items():
                if section == "advances":
                    parts.append([[section], was, fingerprint(state[section])])
                    state[section] = was
                    continue
                if section == "content":
                    was = dict.fromkeys(state[section]) | index_entries(was)
                now = state[section]
                parts += [
                    [[section, key], old, fingerprint(now.get(key))] for key, old in was.items() if old != now.get(key)
                ]
                state[section] = now | was
            changes.append(
                {"id": number, "label": item["label"], "parts": parts, "undone": False, "tab": "", "burst": ""}
            )
        characters.filter(pk=pk).update(undo=changes[::-1])


class Migration(migrations.Migration):
    dependencies = [("characters", "0006_earlier_texts_and_redo")]

    operations = [migrations.RunPython(convert_undo)]
