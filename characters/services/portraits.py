"""Character portraits: turning an upload into a small, upright JPEG with no metadata, and storing it."""

import hashlib
import io

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from PIL import Image, ImageFile, ImageOps

from characters.models import Character
from characters.services.export_formats import Crop

MOST_BYTES = 15_000_000
MOST_PIXELS = 50_000_000
SIDE = 640
KEPT = 10
"""So many earlier portraits are kept, and so many earlier pictures, so that trying crops pushes no picture out."""
PICTURE_PART = 10
"""A tag starts with so many characters of the picture's hash. The rest is from the crop."""
DEFAULT_CROP = Crop()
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


def save_portrait(character: Character, jpeg: bytes | None, crop: Crop = DEFAULT_CROP) -> None:
    """Make a picture the portrait, or with None have no portrait. Earlier ones are kept. Call it in a transaction."""
    if jpeg is None:
        switch_portrait(character, "")
        return
    fields = crop.model_dump(exclude_defaults=True)
    tag = (hashlib.sha256(jpeg).hexdigest()[:PICTURE_PART] + hashlib.sha256(repr(fields).encode()).hexdigest())[:16]
    if not switch_portrait(character, tag):
        character.portraits.create(tag=tag, crop=fields, used_at=timezone.now(), jpeg=jpeg)
        switch_portrait(character, tag)
        tags = _list_tags(character)
        kept = [*tags[: KEPT + 1], *_one_for_each_picture(tags)[: KEPT + 1]]
        character.portraits.exclude(tag__in=kept).delete()


def switch_portrait(character: Character, tag: str) -> bool:
    """Make a kept portrait the current one, or with "" have none. Return False if that portrait no longer exists."""
    if tag and not character.portraits.filter(tag=tag).update(used_at=timezone.now()):
        return False
    character.portrait_tag = tag
    character.save(update_fields=["portrait_tag"])
    return True


def _list_tags(character: Character) -> list[str]:
    return list(character.portraits.order_by("-used_at", "-pk").values_list("tag", flat=True))


def _one_for_each_picture(tags: list[str]) -> list[str]:
    """Return the first of the tags of each picture, leaving out its other crops."""
    first: dict[str, str] = {}
    for tag in tags:
        first.setdefault(tag[:PICTURE_PART], tag)
    return list(first.values())


def load_portrait(character: Character) -> bytes | None:
    found = character.portraits.filter(tag=character.portrait_tag).first() if character.portrait_tag else None
    return bytes(found.jpeg) if found else None
