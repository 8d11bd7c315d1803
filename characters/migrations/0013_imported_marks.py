import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0012_fights"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="imported_waivers",
            field=models.JSONField(
                default=list,
                help_text="The rules that were waived where it came from. They count only outside a campaign.",
            ),
        ),
        migrations.AddField(
            model_name="earliertext",
            name="imported",
            field=models.BooleanField(default=False, help_text="It came from a file, which anybody may have written."),
        ),
        migrations.AddField(
            model_name="earliertext",
            name="imported_by",
            field=models.CharField(blank=True, help_text="Who did it, as that file says.", max_length=200),
        ),
        migrations.AlterField(
            model_name="character",
            name="created_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AlterField(
            model_name="creationroll",
            name="source",
            field=models.CharField(
                choices=[
                    ("server", "Rolled here"),
                    ("typed", "Typed in"),
                    ("imported", "Imported"),
                    ("imported-typed", "Typed in (imported)"),
                ],
                max_length=16,
            ),
        ),
    ]
