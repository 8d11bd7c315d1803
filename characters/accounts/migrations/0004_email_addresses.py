from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def copy_addresses(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    users = apps.get_model("accounts", "User").objects.exclude(email="")
    addresses = apps.get_model("account", "EmailAddress").objects
    for user in users:
        addresses.update_or_create(user=user, email=user.email.lower(), defaults={"verified": True, "primary": True})
        users.filter(pk=user.pk).update(email=user.email.lower())


class Migration(migrations.Migration):
    """Gives allauth the confirmed addresses in `User.email`, in the lower case in which it compares them."""

    dependencies = [("accounts", "0003_sign_up_link"), ("account", "0009_emailaddress_unique_primary_email")]

    operations = [
        # Accounts may share an address. allauth made this index before ACCOUNT_UNIQUE_EMAIL was turned off.
        migrations.RunSQL("DROP INDEX IF EXISTS unique_verified_email", migrations.RunSQL.noop),
        migrations.RunPython(copy_addresses, migrations.RunPython.noop),
    ]
