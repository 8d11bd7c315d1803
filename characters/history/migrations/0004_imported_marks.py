from django.db import migrations, models

import characters.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0003_remove_request"),
    ]

    operations = [
        migrations.AddField(
            model_name="characterversion",
            name="changes",
            field=characters.models.fields.OrderedJSONField(null=True),
        ),
        migrations.AddField(
            model_name="characterversion",
            name="imported",
            field=models.BooleanField(default=False, help_text="It came from a file, which anybody may have written."),
        ),
        migrations.AddField(
            model_name="characterversion",
            name="imported_by",
            field=models.CharField(blank=True, help_text="Who did it, as that file says.", max_length=200),
        ),
        migrations.AlterField(
            model_name="characterversion",
            name="file",
            field=characters.models.fields.OrderedJSONField(null=True),
        ),
    ]
