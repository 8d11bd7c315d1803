import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0015_turned_by"),
    ]

    operations = [
        migrations.CreateModel(
            name="BackupMark",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
            ],
        ),
    ]
