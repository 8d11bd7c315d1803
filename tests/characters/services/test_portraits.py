import io

import pytest
from PIL import ExifTags, Image, ImageFile

from characters.services import portraits
from tests.characters.files import picture
from tests.characters.support import Tab, make, url


@pytest.fixture
def tab(player, user):
    return Tab(player, make(user, "cradle"), "details")


def stored(tab):
    return tab.client.get(url("portrait", tab.character))


def upload(data):
    file = io.BytesIO(data)
    file.name = "photo.jpg"
    return file


def test_a_phone_photo_comes_out_upright_small_and_without_metadata(tab):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Telltale"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "Telltale"
    jpeg = stored(tab.post({"portrait": picture((4000, 3000), exif=exif, comment="Telltale", xmp=b"Telltale")})).content

    image = Image.open(io.BytesIO(jpeg)).convert("L")
    assert image.size == (480, 640)
    # A quarter turn clockwise brings the black left half to the top.
    assert image.getpixel((240, 100)) < 50 < 200 < image.getpixel((240, 540))
    assert b"Telltale" not in jpeg
    assert b"Exif" not in jpeg


@pytest.mark.parametrize(
    ("kind", "mode"), [("PNG", "RGBA"), ("PNG", "1"), ("GIF", "P"), ("WEBP", "RGB"), ("AVIF", "RGB"), ("JPEG", "CMYK")]
)
def test_the_usual_formats_become_a_jpeg(tab, kind, mode):
    answer = stored(tab.post({"portrait": picture(kind=kind, mode=mode)}))
    assert (answer["Content-Type"], Image.open(io.BytesIO(answer.content)).format) == ("image/jpeg", "JPEG")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: upload(picture().read().ljust(15_000_001)), "over 15 MB"),
        (lambda: picture((10_000, 5_001), "PNG", "1"), "over 50 megapixels"),
        (lambda: upload(b"<svg/>"), "not a whole JPEG"),
        (lambda: upload(b""), "not a whole JPEG"),
        (lambda: upload(picture((800, 800)).read()[:2000]), "not a whole JPEG"),
    ],
)
def test_a_refused_picture_leaves_the_old_one_and_the_story(tab, file, cause, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)  # As in a worker that has printed.
    old = stored(tab.post({"portrait": picture()})).content
    assert cause in tab.post({"portrait": file(), "story": "Kept."}).text
    assert (tab.status, stored(tab).content, tab.answer("story")) == (400, old, "Kept.")


@pytest.mark.slow
def test_a_picture_at_both_limits_is_taken(tab):
    assert tab.post({"portrait": upload(picture((10_000, 5_000), mode="L").read().ljust(15_000_000))}).status == 200


def test_a_request_far_too_large_is_not_even_read(player, tab):
    assert player.post(tab.path, {}, CONTENT_LENGTH="70000000").status_code == 413


def test_a_portrait_is_not_kept_by_shared_caches(tab):
    answer = stored(tab.post({"portrait": picture()}))
    assert answer["Cache-Control"] == "private, no-cache"
    assert tab.client.get(tab.character.portrait_url, headers={"If-None-Match": answer["ETag"]}).status_code == 304


def test_a_removed_portrait_is_not_served(tab):
    tab.post({"portrait": picture()}).post({"remove-portrait": 1})
    assert stored(tab).status_code == 404


def save_pictures(character, count):
    tags = []
    for width in range(10, 10 + count):
        portraits.save_portrait(character, picture((width, 10)).read())
        tags.append(character.portrait_tag)
    return tags


def test_the_ten_latest_earlier_portraits_can_be_put_back(tab):
    character = tab.character
    tags = save_pictures(character, 12)
    assert [portraits.switch_portrait(character, tag) for tag in tags] == [False] + [True] * 11


def test_trying_many_crops_pushes_no_earlier_picture_out(tab):
    character = tab.character
    [first] = save_pictures(character, 1)
    for down in range(15):
        portraits.save_portrait(character, picture().read(), portraits.Crop(down=down))
    assert portraits.switch_portrait(character, first)
