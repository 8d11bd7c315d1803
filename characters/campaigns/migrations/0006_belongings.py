from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0005_approval_digest"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="brought_belongings",
            field=models.BooleanField(default=False, help_text="It had gained money or gear before it joined."),
        ),
    ]
