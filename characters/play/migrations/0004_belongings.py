from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0006_belongings"),
        ("characters", "0010_belongings"),
        ("play", "0003_tokens_to_receipts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="playevent",
            name="trade",
            field=models.BooleanField(default=False, help_text="It changed money or gear."),
        ),
        migrations.AlterField(
            model_name="playevent",
            name="batch",
            field=models.CharField(blank=True, help_text="Events that are undone together.", max_length=200),
        ),
        migrations.AddIndex(
            model_name="playevent",
            index=models.Index(
                condition=models.Q(("payment__isnull", False)), fields=["character", "id"], name="acts_of_a_purse"
            ),
        ),
    ]
