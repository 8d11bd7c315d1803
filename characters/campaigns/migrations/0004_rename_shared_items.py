from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_rename_models")]

    operations = [migrations.RenameField("Campaign", "themes", "shared_items")]
