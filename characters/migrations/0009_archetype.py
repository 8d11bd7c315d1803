from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0008_kept_input"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="archetype",
            field=models.CharField(
                blank=True, help_text="The id of the archetype whose picks the wizard suggests.", max_length=200
            ),
        ),
    ]
