from django.db import migrations

import characters.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0009_archetype"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="belongings",
            field=characters.models.fields.OrderedJSONField(
                default=dict, help_text="The money and gear of play. They make no new revision."
            ),
        ),
    ]
