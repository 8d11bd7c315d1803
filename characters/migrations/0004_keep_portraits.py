import django.db.models.deletion
from django.db import migrations, models

COPY_PORTRAITS = """
    INSERT INTO characters_portrait (character_id, tag, crop, used_at, jpeg)
    SELECT id, portrait_tag, '{}', changed_at, jpeg
    FROM characters_onlyportrait JOIN characters_character ON id = character_id
"""


class Migration(migrations.Migration):
    """Let a character have earlier portraits beside its current one."""

    dependencies = [("characters", "0003_receipt")]

    operations = [
        migrations.RenameModel("Portrait", "OnlyPortrait"),
        migrations.CreateModel(
            name="Portrait",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="portraits", to="characters.character"
                    ),
                ),
                ("tag", models.CharField(max_length=16)),
                (
                    "crop",
                    models.JSONField(default=dict, help_text="The fields of a `Crop` that differ from the default."),
                ),
                ("used_at", models.DateTimeField(help_text="When it last became the current portrait.")),
                ("jpeg", models.BinaryField(help_text="The whole picture.")),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("character", "tag"), name="one_portrait_a_tag")]},
        ),
        migrations.RunSQL(COPY_PORTRAITS),
        migrations.DeleteModel("OnlyPortrait"),
    ]
