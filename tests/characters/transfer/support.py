import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.characters.campaign_support import new_user_client
from tests.characters.support import url


def upload(client, content, **fields):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return client.post(reverse("data"), {"file": SimpleUploadedFile("upload", data), **fields}, follow=True)


def moved(client, character):
    """Exports it, and imports it for somebody else."""
    newcomer = new_user_client("Nia")
    assert "Imported" in upload(newcomer, client.get(url("file", character)).content).text
    return newcomer.user.characters.get()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as written:
        for name, content in files.items():
            written.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return archive.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def sheet_of(character):
    """All that its sheet shows."""
    sheet = character.evaluation.sheet
    lines = [
        (each.title, line.name, line.shown, line.note, line.text) for each in sheet.sections for line in each.lines
    ]
    return sheet.name, sheet.tagline, sheet.rulings, lines, character.is_finished


def download(client, path):
    return b"".join(client.get(path).streaming_content)
