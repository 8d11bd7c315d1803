from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("characters", "0002_rename_models")]

    operations = [
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("result", models.JSONField()),
                (
                    "expires_at",
                    models.DateTimeField(help_text="Null for an API token, which counts once for good.", null=True),
                ),
            ],
        ),
        migrations.RemoveField("character", "requests"),
    ]
