"""What a database knows of its backups."""

from datetime import timedelta
from uuid import uuid4

from django.db import models
from django.utils import timezone


class BackupStatus(models.Model):
    """The last automatic backup. There is one row, which all servers share, and only `config.backups` writes it."""

    checked_at = models.DateTimeField(null=True, help_text="When a server last looked whether a backup was due.")
    saved_at = models.DateTimeField(null=True)
    name = models.TextField(blank=True, help_text="The file's name, which is the same in both folders.")
    size = models.PositiveBigIntegerField(default=0)
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of the data that the file holds.")
    machine = models.TextField(blank=True, help_text="The host name of the machine that has the folders.")
    folder = models.TextField(blank=True)
    fault = models.TextField(blank=True, help_text="Why the last try to write to the folder failed, if it did.")
    second_folder = models.TextField(blank=True)
    second_fault = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name or "No backup"

    @property
    def is_overdue(self) -> bool:
        """Whether the hourly look has stopped, or cannot be recorded, as on a full disk."""
        return self.checked_at is not None and timezone.now() - self.checked_at > timedelta(hours=3)

    @classmethod
    def load(cls) -> "BackupStatus":
        return cls.objects.first() or cls(pk=1)


class BackupMark(models.Model):
    """A random id that is stored just before each backup, so that the backup has it too.

    A database that lacks one of a backup's marks did not grow from that backup's data, whatever any clock says.
    """

    id = models.UUIDField(primary_key=True, default=uuid4)

    def __str__(self) -> str:
        return str(self.id)
