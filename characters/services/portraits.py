"""Character portraits: turning an upload into a small, upright JPEG with no metadata, and storing it."""

import hashlib
import io

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from PIL import Image, ImageFile, ImageOps

from characters.models import Character, Portrait

MOST_BYTES = 15_000_000
MOST_PIXELS = 50_000_000
SIDE = 640
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
TOO_HEAVY = f"That picture is over {MOST_BYTES // 1_000_000} MB. Choose a smaller one."
TOO_LARGE = f"That picture has over {MOST_PIXELS // 1_000_000} megapixels. Choose a smaller one."


def shrink_portrait(upload: "UploadedFile[bytes]") -> bytes:
    if (upload.size or 0) > MOST_BYTES:
        raise ValidationError(TOO_HEAVY)
    # Importing WeasyPrint turns this on for the whole process, and half a photo would replace a whole one.
    ImageFile.LOAD_TRUNCATED_IMAGES = False
    try:
        with Image.open(upload, formats=FORMATS) as image:
            # Opening reads only the header, so this comes before any memory is spent on pixels.
            if image.width * image.height > MOST_PIXELS:
                raise ValidationError(TOO_LARGE)
            image.draft(None, (2 * SIDE, 2 * SIDE))
            picture = ImageOps.exif_transpose(image)
            if picture.mode.startswith("I;16"):
                picture = picture.point(lambda level: level / 256)
            picture = picture.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise ValidationError(TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise ValidationError("That file is not a whole JPEG, PNG, WebP, GIF or AVIF picture.") from error
    picture.thumbnail((SIDE, SIDE))
    # A fresh canvas carries none of the original's EXIF, comments or profiles.
    canvas = Image.new("RGB", picture.size, "white")
    canvas.paste(picture, mask=picture)
    jpeg = io.BytesIO()
    canvas.save(jpeg, "JPEG", quality=82, optimize=True)
    return jpeg.getvalue()


def save_portrait(character: Character, jpeg: bytes | None) -> None:
    """Sets the portrait, or with None removes it. Call it inside a transaction."""
    if jpeg is None:
        Portrait.objects.filter(character=character).delete()
    else:
        Portrait.objects.update_or_create(character=character, defaults={"jpeg": jpeg})
    character.portrait_tag = hashlib.sha256(jpeg).hexdigest()[:16] if jpeg else ""
    character.save(update_fields=["portrait_tag"])


def load_portrait(character: Character) -> bytes | None:
    found = Portrait.objects.filter(character=character).first() if character.portrait_tag else None
    return bytes(found.jpeg) if found else None
