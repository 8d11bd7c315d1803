from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0007_imported_marks"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="playrecord",
            name="secrets",
        ),
    ]
