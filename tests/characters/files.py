"""Files that go into and come out of the web side. It loads without Django."""

import io
import subprocess

from PIL import Image


def pdf_text(data):
    read = subprocess.run(["pdftotext", "-raw", "-", "-"], input=data, capture_output=True, check=True)
    return " ".join(read.stdout.decode().split())


def picture(size=(40, 20), kind="JPEG", mode="RGB", **options):
    """An upload whose left half is black and right half white."""
    image = Image.new("L", size, "white")
    image.paste("black", (0, 0, size[0] // 2, size[1]))
    file = io.BytesIO()
    image.convert(mode).save(file, kind, **options)
    file.name = f"photo.{kind.lower()}"
    file.seek(0)
    return file
