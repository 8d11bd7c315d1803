from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Q


def move_belongings(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Move money and items from the play state to the character. An item without `in_use` is not in use."""
    characters = apps.get_model("characters", "Character").objects
    records = apps.get_model("play", "PlayRecord").objects
    for pk, state in list(records.values_list("pk", "state")):
        if belongings := {key: state.pop(key) for key in ("money", "items") if key in state}:
            characters.filter(pk=pk).update(belongings=belongings)
            records.filter(pk=pk).update(state=state)


def mark_events(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    events = apps.get_model("play", "PlayEvent").objects
    events.filter(Q(payment__isnull=False) | Q(effect__has_key="items")).update(trade=True)
    # These held a form's token. A batch now always means events that are undone together.
    events.filter(from_screen=False).update(batch="")


def extend_receipts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An API token's receipt now also holds a fingerprint of the request, which is not known of these."""
    receipts = apps.get_model("characters", "Receipt").objects
    lasting = list(receipts.filter(expires_at=None))
    for receipt in lasting:
        receipt.result = [receipt.result, None]
    receipts.bulk_update(lasting, ["result"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("play", "0004_belongings"), ("characters", "0010_belongings")]

    operations = [
        migrations.RunPython(move_belongings),
        migrations.RunPython(mark_events),
        migrations.RunPython(extend_receipts),
    ]
