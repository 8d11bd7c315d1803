from django.db import migrations


class Migration(migrations.Migration):
    """Rename models and keep their tables."""

    dependencies = [("play", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Act", "play_act"),
        migrations.RenameModel("Act", "PlayEvent"),
        migrations.AlterModelTable("Play", "play_play"),
        migrations.RenameModel("Play", "PlayRecord"),
    ]
