from django.db import migrations


class Migration(migrations.Migration):
    """Rename models and keep their tables."""

    dependencies = [("characters", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Throw", "characters_throw"),
        migrations.RenameModel("Throw", "CreationRoll"),
    ]
