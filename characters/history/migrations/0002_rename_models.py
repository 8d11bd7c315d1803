from django.db import migrations


class Migration(migrations.Migration):
    """Rename models and keep their tables."""

    dependencies = [("history", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Version", "history_version"),
        migrations.RenameModel("Version", "CharacterVersion"),
    ]
