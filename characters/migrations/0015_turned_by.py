from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("characters", "0014_backup_status")]

    operations = [
        migrations.AddField("fight", "turned_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField(
            "fight",
            "turned_by",
            models.BigIntegerField(blank=True, help_text="The id of the user who last passed the turn.", null=True),
        ),
    ]
