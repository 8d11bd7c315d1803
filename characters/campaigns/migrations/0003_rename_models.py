from django.db import migrations


class Migration(migrations.Migration):
    """Rename models and keep their tables."""

    dependencies = [("campaigns", "0002_kept_notes")]

    operations = [
        migrations.AlterModelTable("Witnessed", "campaigns_witnessed"),
        migrations.RenameModel("Witnessed", "CampaignRoll"),
        migrations.AlterModelTable("Content", "campaigns_content"),
        migrations.RenameModel("Content", "CampaignContent"),
    ]
