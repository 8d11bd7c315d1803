"""Decoding an uploaded picture within a bound on memory."""

import multiprocessing
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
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
MOST_HELD_BYTES = 10_000_000
"""The decoders of HEIC, AVIF and WebP hold the file in memory, up to three times over."""
LONGEST_SIDE = 30_000
PILLOW_FORMATS = {"PNG": "PNG", "GIF": "GIF", "AVIF": "AVIF", "WEBP": "WebP"}
"""These are left to `Image.open`. Each has Pillow's name and ours."""
STRIP_ROWS = 32
ADVICE = "Choose a smaller copy, or save it as an ordinary JPEG."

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
    file_size = file.seek(0, 2)
    file.seek(0)
    header = file.read(32)
    file.seek(0)
    if pi_heif.is_supported(header) and b"avif" not in header:
        _check_held_file(file_size, "HEIC")
        # A damaged file can crash pi-heif, so it gets a process of its own. A crash then raises a `RuntimeError`.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(_decode_heic, file.read(), side).result()
    # Opening decodes nothing. `Image.open` would also parse a JPEG's index of further pictures, which may be damaged.
    is_jpeg = header.startswith(b"\xff\xd8\xff")
    with JpegImageFile(file) if is_jpeg else Image.open(file, formats=list(PILLOW_FORMATS)) as image:
        name = PILLOW_FORMATS.get(str(image.format), "JPEG")
        _check_pixels(image.size, name, MOST_MEGAPIXELS[name])
        if isinstance(image, JpegImageFile):
            _draft_jpeg(image, file, side)
        if name in ("AVIF", "WebP"):
            _check_held_file(file_size, name)
        if name == "AVIF" and image.has_transparency_data:
            _check_pixels(image.size, "transparent AVIF", MOST_COSTLY_MEGAPIXELS)
        image.load()
        picture = _reduce(image.size, lambda top, rows: image.crop((0, top, image.width, top + rows)), side)
        # Pillow's EXIF reader fails in many ways on damaged data, and the picture is good without it.
        with suppress(Exception):
            picture.getexif()[ExifTags.Base.Orientation] = int(image.getexif()[ExifTags.Base.Orientation])
    return picture


def _decode_heic(data: bytes, side: int) -> Image.Image:
    """Return the picture, which the decoder turns upright. pi-heif's plugin for Pillow would copy all its pixels."""
    heic = pi_heif.open_heif(data, remove_stride=False)
    _check_pixels(heic.size, "HEIC", MOST_MEGAPIXELS["HEIC"])
    if heic.has_alpha:
        _check_pixels(heic.size, "transparent HEIC", MOST_COSTLY_MEGAPIXELS)
    if heic.info["bit_depth"] > 8 or heic.info.get("chroma", 0) > 420:
        _check_pixels(heic.size, "high-colour HEIC", MOST_MEGAPIXELS["AVIF"])
    pixels = heic.data

    def read_strip(top: int, rows: int) -> Image.Image:
        return Image.frombytes(
            heic.mode, (heic.size[0], rows), pixels[top * heic.stride :], "raw", heic.mode, heic.stride
        )

    return _reduce(heic.size, read_strip, side)


def _check_held_file(file_size: int, name: str) -> None:
    if file_size > MOST_HELD_BYTES:
        raise ValidationError(f"That {name} picture is over {MOST_HELD_BYTES // 1_000_000} MB. {ADVICE}")


def _check_pixels(size: tuple[int, int], kind: str, most_megapixels: int) -> None:
    if size[0] * size[1] > most_megapixels * 1_000_000:
        raise ValidationError(f"That {kind} picture has over {most_megapixels} megapixels. {ADVICE}")
    if max(size) > LONGEST_SIDE:
        raise ValidationError(f"That picture is over {LONGEST_SIDE:,} pixels long. Choose a smaller copy.")


def _draft_jpeg(image: JpegImageFile, file: IO[bytes], side: int) -> None:
    """Have a JPEG decoded at down to an eighth of its size, and refuse a large one that needs its memory anyway."""
    # The header ends with that of the first scan, whose length shows whether the scan holds every channel.
    file.seek(-8 - 2 * image.layers, 1)
    if file.read(2) != b"\xff\xda" or image.info.get("progressive"):
        samples = [across * down for _, across, down, _ in image.layer]
        per_pixel = max(1, sum(samples)) / max(1, *samples)
        _check_pixels(image.size, "progressive JPEG", int(MOST_PROGRESSIVE_SAMPLES / per_pixel / 1_000_000))
    scale = side / max(image.size)
    if not image.draft(None, (ceil(image.width * scale), ceil(image.height * scale))):
        _check_pixels(image.size, "lossless JPEG", MOST_COSTLY_MEGAPIXELS)


def _reduce(size: tuple[int, int], read_strip: Callable[[int, int], Image.Image], side: int) -> Image.Image:
    """Shrink a picture by a whole factor and lay it on white, strip by strip so as never to hold a second copy."""
    width, height = size
    factor = max(1, max(size) // side)
    picture = Image.new("RGB", (ceil(width / factor), ceil(height / factor)), "white")
    rows = STRIP_ROWS * factor
    for top in range(0, height, rows):
        strip = read_strip(top, min(rows, height - top))
        if strip.mode.startswith("I;16"):
            strip = strip.point(lambda level: level / 256)
        strip = strip.convert("RGBA").reduce(factor)
        picture.paste(strip, (0, top // factor), strip)
    return picture
