from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0006_fights"),
    ]

    operations = [
        migrations.AddField(
            model_name="playevent",
            name="imported",
            field=models.BooleanField(default=False, help_text="It came from a file, which anybody may have written."),
        ),
        migrations.AddField(
            model_name="playevent",
            name="imported_by",
            field=models.CharField(blank=True, help_text="Who did it, as that file says.", max_length=200),
        ),
    ]
