import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header


def download(content: bytes | str, content_type: str, name: str, extension: str) -> HttpResponse:
    """The file's name keeps letters of any script, and nothing that a file system or a header might read."""
    stem = re.sub(r"[^\w]+", "-", name).strip("-")[:60] or "character"
    disposition = content_disposition_header(as_attachment=True, filename=f"{stem}.{extension}")
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
