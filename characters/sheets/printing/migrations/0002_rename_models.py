from django.db import migrations


class Migration(migrations.Migration):
    """Rename models and keep their tables."""

    dependencies = [("printing", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Preference", "printing_preference"),
        migrations.RenameModel("Preference", "PrintPreference"),
        migrations.AlterModelTable("Job", "printing_job"),
        migrations.RenameModel("Job", "PrintJob"),
    ]
