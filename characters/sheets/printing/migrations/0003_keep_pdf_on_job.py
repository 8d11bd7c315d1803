from typing import Any

from django.db import migrations, models

from characters.models.printing import cascade_to_job


def delete_jobs(apps: Any, schema_editor: Any) -> None:
    """Delete the old jobs, whose files go with the cache. Those did not record which characters they show."""
    apps.get_model("printing", "PrintJob").objects.using(schema_editor.connection.alias).all().delete()


class Migration(migrations.Migration):
    """Drop the cache of PDFs, and keep a job's PDF on its own row."""

    dependencies = [("printing", "0002_rename_models")]

    operations = [
        migrations.RunPython(delete_jobs),
        migrations.DeleteModel("Copy"),
        migrations.RemoveField("PrintJob", "key"),
        migrations.AddField("PrintJob", "pdf", models.BinaryField(default=b"")),
        migrations.AddField(
            "PrintJob", "undrawable", models.TextField(blank=True, help_text="The letters in the PDF that no font has.")
        ),
        migrations.CreateModel(
            "PrintJobCharacter",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job", models.ForeignKey("printing.PrintJob", models.CASCADE, related_name="+")),
                ("character", models.ForeignKey("characters.Character", cascade_to_job, related_name="+")),
            ],
        ),
        migrations.AddField(
            "PrintJob",
            "characters",
            models.ManyToManyField("characters.Character", through="printing.PrintJobCharacter", related_name="+"),
        ),
    ]
