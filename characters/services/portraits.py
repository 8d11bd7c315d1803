"""Storing, cropping and switching a character's portraits."""

import hashlib
import io
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from PIL import Image

from characters.models import Character, Portrait
from characters.services.export_formats import Crop
from characters.services.pictures import read_picture

MOST_BYTES = 60_000_000
TOO_HEAVY = f"That picture is over {MOST_BYTES // 1_000_000} MB. Choose a smaller one."
STORED_SIDE = 1280
SHOWN_SIDE = 640
KEPT = 10
"""So many earlier portraits are kept, and so many earlier pictures, so that trying crops pushes no picture out."""
PICTURE_PART = 10
"""A tag starts with so many characters of the picture's hash. The rest is from the crop."""
DEFAULT_CROP = Crop()


class Square(NamedTuple):
    left: int
    top: int
    side: int


def shrink_portrait(upload: "UploadedFile[bytes]") -> bytes:
    """Return an upload as a small, upright JPEG with no metadata, or raise `ValidationError`."""
    if (upload.size or 0) > MOST_BYTES:
        raise ValidationError(TOO_HEAVY)
    return _encode(read_picture(upload, STORED_SIDE))


def _encode(picture: Image.Image) -> bytes:
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=82, optimize=True)
    return jpeg.getvalue()


def save_portrait(character: Character, jpeg: bytes | None, crop: Crop = DEFAULT_CROP) -> None:
    """Make a picture the portrait, or with None have no portrait. Earlier ones are kept. Call it in a transaction."""
    if jpeg is None:
        switch_portrait(character, "")
        return
    portrait = build_portrait(character, jpeg, crop)
    if not switch_portrait(character, portrait.tag):
        portrait.save()
        switch_portrait(character, portrait.tag)
        tags = _list_tags(character)
        kept = [*tags[: KEPT + 1], *_one_for_each_picture(tags)[: KEPT + 1]]
        character.portraits.exclude(tag__in=kept).delete()


def build_portrait(character: Character, jpeg: bytes, crop: Crop) -> Portrait:
    fields = crop.model_dump(exclude_defaults=True)
    tag = (hashlib.sha256(jpeg).hexdigest()[:PICTURE_PART] + hashlib.sha256(repr(fields).encode()).hexdigest())[:16]
    return Portrait(character=character, tag=tag, crop=fields, used_at=timezone.now(), jpeg=jpeg)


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


def list_earlier_pictures(character: Character) -> list[str]:
    """Return the tag of the latest crop of each picture but the current one, newest first."""
    current = character.portrait_tag[:PICTURE_PART]
    return [tag for tag in _one_for_each_picture(_list_tags(character)) if tag[:PICTURE_PART] != current]


def delete_earlier_picture(character: Character, tag: str) -> bool:
    """Delete a picture with all its crops. Return False, and keep it, if it is the current one."""
    picture = tag[:PICTURE_PART]
    if picture == character.portrait_tag[:PICTURE_PART]:
        return False
    character.portraits.filter(tag__in=[tag for tag in _list_tags(character) if tag[:PICTURE_PART] == picture]).delete()
    return True


def get_portrait(character: Character) -> Portrait | None:
    return character.portraits.filter(tag=character.portrait_tag).first() if character.portrait_tag else None


def load_portrait(character: Character) -> bytes | None:
    """Return the current portrait as it is shown."""
    portrait = get_portrait(character)
    return crop_portrait(portrait) if portrait else None


def copy_portrait(original: Character, copy: Character) -> None:
    if portrait := get_portrait(original):
        save_portrait(copy, bytes(portrait.jpeg), Crop(**portrait.crop))


def measure_portrait(portrait: Portrait) -> tuple[int, int]:
    return Image.open(io.BytesIO(portrait.jpeg)).size


def find_square(size: tuple[int, int], crop: Crop) -> Square:
    width, height = size
    side = max(1, min(size) * 100 // crop.zoom)
    return Square((width - side) * crop.across // 100, (height - side) * crop.down // 100, side)


def crop_portrait(portrait: Portrait) -> bytes:
    """Return the chosen square as a JPEG. Only those who may edit or export the character get the rest."""
    with Image.open(io.BytesIO(portrait.jpeg)) as whole:
        left, top, side = find_square(whole.size, Crop(**portrait.crop))
        square = whole.crop((left, top, left + side, top + side))
    square.thumbnail((SHOWN_SIDE, SHOWN_SIDE), Image.Resampling.HAMMING)
    return _encode(square)
