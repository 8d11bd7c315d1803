from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from characters.common.hashing import hash_secret


def make_receipts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Keep the promise that a token sent to the API counts once."""
    receipt = apps.get_model("characters", "Receipt")
    events = apps.get_model("play", "PlayEvent").objects.exclude(character=None).exclude(by=None)
    rows = events.values_list("pk", "by", "character", "batch")
    receipts = (
        receipt(key=hash_secret(f"{user} {character} {token}"), result=pk) for pk, user, character, token in rows
    )
    receipt.objects.bulk_create(receipts, batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("play", "0002_rename_models"), ("characters", "0003_receipt")]

    operations = [
        migrations.RemoveConstraint("playevent", "act_once"),
        migrations.RemoveConstraint("playevent", "table_roll_once"),
        migrations.RenameField("playevent", "token", "batch"),
        migrations.AlterField(
            "playevent",
            "batch",
            models.CharField(blank=True, help_text="One tap on the GM's screen is one batch.", max_length=200),
        ),
        migrations.RunPython(make_receipts, migrations.RunPython.noop),
    ]
