from django.db import migrations


class Migration(migrations.Migration):
    """Rename models and keep their tables."""

    dependencies = [("api", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Token", "api_token"),
        migrations.RenameModel("Token", "ApiToken"),
    ]
