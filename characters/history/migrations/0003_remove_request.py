from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("history", "0002_rename_models")]

    operations = [migrations.RemoveField("characterversion", "request")]
