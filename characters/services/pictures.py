"""Decoding an uploaded picture within a bound on memory."""

import warnings
from contextlib import suppress
from math import ceil
from typing import IO

import pi_heif
from django.core.exceptions import ValidationError
from PIL import ExifTags, Image, ImageFile, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

MOST_MEGAPIXELS = {"JPEG": 210, "PNG": 34, "GIF": 34, "HEIC": 25, "AVIF": 13, "WebP": 13}
"""Each decoder needs its own amount of memory for a pixel. At these sizes all stay under 200 MB."""
MOST_COSTLY_MEGAPIXELS = 9
"""This is the limit for the rare kinds that need more memory than others of their format."""
MOST_PROGRESSIVE_SAMPLES = 77_000_000
"""A progressive JPEG is held whole while it is decoded. A photo has 1.5 samples for a pixel, and CMYK has 4."""
MOST_HELD_BYTES = 15_000_000
HELD_FORMATS = ("HEIC", "AVIF", "WebP")
"""The decoders of these hold the whole file in memory."""
LONGEST_SIDE = 30_000
FORMAT_NAMES = {"PNG": "PNG", "GIF": "GIF", "AVIF": "AVIF", "HEIF": "HEIC", "WEBP": "WebP"}
"""This maps Pillow's name for each format but JPEG to ours."""
STRIP_ROWS = 32
ADVICE = "Choose a smaller copy, or save it as an ordinary JPEG."

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns above this, and refuses above twice this. Its default would refuse a phone's largest photos.
Image.MAX_IMAGE_PIXELS = MOST_MEGAPIXELS["JPEG"] * 1_000_000 // 2
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def read_picture(file: IO[bytes], side: int) -> Image.Image:
    """Return the picture upright, on white, with no metadata and no side over `side`, or raise `ValidationError`."""
    # Importing WeasyPrint turns this on for the whole process, and half a photo would replace a whole one.
    ImageFile.LOAD_TRUNCATED_IMAGES = False
    try:
        picture = _decode(file, side)
    except Image.DecompressionBombError as error:
        message = f"That picture has over {MOST_MEGAPIXELS['JPEG']} megapixels. Choose a smaller copy."
        raise ValidationError(message) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise ValidationError("That file is not a whole JPEG, HEIC, PNG, WebP, GIF or AVIF picture.") from error
    picture.thumbnail((side, side))
    ImageOps.exif_transpose(picture, in_place=True)
    return picture


def _decode(file: IO[bytes], side: int) -> Image.Image:
    """Return the picture at less than twice `side`. Of its metadata, only the orientation is kept."""
    size = file.seek(0, 2)
    file.seek(0)
    is_jpeg = file.read(3) == b"\xff\xd8\xff"
    file.seek(0)
    # Opening decodes nothing. `Image.open` would also parse a JPEG's index of further pictures, which may be damaged.
    with JpegImageFile(file) if is_jpeg else Image.open(file, formats=list(FORMAT_NAMES)) as image:
        if isinstance(image, JpegImageFile):
            _draft_jpeg(image, file, side)
        else:
            _check_limits(image, size)
        picture = _reduce(image, max(1, max(image.size) // side))
        # Pillow's EXIF reader fails in many ways on damaged data, and the picture is good without it.
        with suppress(Exception):
            picture.getexif()[ExifTags.Base.Orientation] = int(image.getexif()[ExifTags.Base.Orientation])
    return picture


def _check_limits(image: Image.Image, file_size: int) -> None:
    name = FORMAT_NAMES[str(image.format)]
    _check_size(image, name, MOST_MEGAPIXELS[name])
    if name in HELD_FORMATS and file_size > MOST_HELD_BYTES:
        raise ValidationError(f"That {name} picture is over {MOST_HELD_BYTES // 1_000_000} MB. {ADVICE}")
    if name in ("HEIC", "AVIF") and image.has_transparency_data:
        _check_size(image, f"transparent {name}", MOST_COSTLY_MEGAPIXELS)
    if name == "HEIC" and (image.info["bit_depth"] > 8 or image.info.get("chroma", 0) > 420):
        _check_size(image, "high-colour HEIC", MOST_MEGAPIXELS["AVIF"])


def _check_size(image: Image.Image, kind: str, most_megapixels: int) -> None:
    if image.width * image.height > most_megapixels * 1_000_000:
        raise ValidationError(f"That {kind} picture has over {most_megapixels} megapixels. {ADVICE}")
    if max(image.size) > LONGEST_SIDE:
        raise ValidationError(f"That picture is over {LONGEST_SIDE:,} pixels long. Choose a smaller copy.")


def _draft_jpeg(image: JpegImageFile, file: IO[bytes], side: int) -> None:
    """Have a JPEG decoded at down to an eighth of its size, and refuse a large one that needs its memory anyway."""
    _check_size(image, "JPEG", MOST_MEGAPIXELS["JPEG"])
    # The header ends with that of the first scan, whose length shows whether the scan holds every channel.
    file.seek(-8 - 2 * image.layers, 1)
    if file.read(2) != b"\xff\xda" or image.info.get("progressive"):
        samples = [across * down for _, across, down, _ in image.layer]
        per_pixel = max(1, sum(samples)) / max(1, *samples)
        _check_size(image, "progressive JPEG", int(MOST_PROGRESSIVE_SAMPLES / per_pixel / 1_000_000))
    scale = side / max(image.size)
    if not image.draft(None, (ceil(image.width * scale), ceil(image.height * scale))):
        _check_size(image, "lossless JPEG", MOST_COSTLY_MEGAPIXELS)


def _reduce(image: Image.Image, factor: int) -> Image.Image:
    """Divide the size by `factor` and lay the picture on white, strip by strip so as never to hold a second copy."""
    image.load()
    picture = Image.new("RGB", (ceil(image.width / factor), ceil(image.height / factor)), "white")
    rows = STRIP_ROWS * factor
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode.startswith("I;16"):
            strip = strip.point(lambda level: level / 256)
        strip = strip.convert("RGBA").reduce(factor)
        picture.paste(strip, (0, top // factor), strip)
    return picture
