from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0007_former_seats"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaignroll",
            name="has_left",
            field=models.BooleanField(
                default=False, help_text="It was imported without its character, which had left."
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="awaited_player",
            field=models.CharField(
                blank=True, help_text="Who played it before an import, until it is handed back.", max_length=200
            ),
        ),
        migrations.AlterField(
            model_name="campaignroll",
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
