from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0013_imported_marks"),
    ]

    operations = [
        migrations.CreateModel(
            name="BackupStatus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "checked_at",
                    models.DateTimeField(help_text="When a server last looked whether a backup was due.", null=True),
                ),
                ("saved_at", models.DateTimeField(null=True)),
                ("name", models.TextField(blank=True, help_text="The file's name, which is the same in both folders.")),
                ("size", models.PositiveBigIntegerField(default=0)),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="Of the data that the file holds.", max_length=64),
                ),
                (
                    "machine",
                    models.TextField(blank=True, help_text="The host name of the machine that has the folders."),
                ),
                ("folder", models.TextField(blank=True)),
                (
                    "fault",
                    models.TextField(
                        blank=True, help_text="Why the last try to write to the folder failed, if it did."
                    ),
                ),
                ("second_folder", models.TextField(blank=True)),
                ("second_fault", models.TextField(blank=True)),
            ],
        ),
    ]
