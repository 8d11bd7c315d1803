import re

from django.http import HttpResponse
from django.utils.http import content_disposition_header


def file_stem(name: str) -> str:
    """Keeps letters of any script, and nothing that a file system or a header might read."""
    return re.sub(r"[^\w]+", "-", name).strip("-")[:60] or "musterbook"


def download(content: bytes | str, content_type: str, name: str, extension: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=f"{file_stem(name)}.{extension}")
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
