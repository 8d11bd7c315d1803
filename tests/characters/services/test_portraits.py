import io
import random
import re
import struct
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageFile

from characters.services import portraits
from characters.services.pictures import read_picture
from tests.characters.files import picture
from tests.characters.memory import measure_growth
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


def claiming(width, height, **options):
    """Return a small JPEG whose header claims another size."""
    return upload(picture(**options).read().replace(struct.pack(">HH", 20, 40), struct.pack(">HH", height, width), 1))


def whole(tab):
    return tab.client.get(url("kept_portrait", tab.character, tab.character.portrait_tag) + "?whole").content


def phone_photo():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "Telltale"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "Telltale"
    return picture((4000, 3000), exif=exif, comment="Telltale", xmp=b"Telltale")


def iphone_photo():
    """Return a `picture` of 640 by 480 with a quarter turn and a camera's make. pi-heif cannot write one."""
    return upload((Path(__file__).parent / "turned.heic").read_bytes())


@pytest.mark.parametrize(("photo", "size"), [(phone_photo, (960, 1280)), (iphone_photo, (480, 640))])
def test_a_photo_is_kept_whole_upright_and_small(tab, photo, size):
    image = Image.open(io.BytesIO(whole(tab.post({"portrait": photo()})))).convert("L")
    assert image.size == size
    # A quarter turn clockwise brings the black left half to the top.
    assert image.getpixel((240, 100)) < 50 < 200 < image.getpixel((240, image.height - 100))


@pytest.mark.parametrize("photo", [phone_photo, iphone_photo])
def test_a_photo_loses_its_metadata(tab, photo):
    assert not re.search(b"Telltale|Exif", whole(tab.post({"portrait": photo()})))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damaged_exif_never_keeps_a_photo_out():
    exif = Image.open(phone_photo()).info["exif"]
    rng = random.Random(1)
    for _ in range(500):
        damaged = bytearray(exif)
        for _ in range(3):
            damaged[rng.randrange(6, len(exif))] = rng.choice([0, 1, 2, 5, 7, 11, 12, 26, 255])
        assert read_picture(picture(exif=bytes(damaged)), 100).size in ((40, 20), (20, 40))


def test_what_is_transparent_becomes_white():
    file = io.BytesIO()
    Image.new("RGBA", (300, 300)).save(file, "PNG")
    assert read_picture(file, 100).getcolors() == [(10_000, (255, 255, 255))]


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
        (lambda: upload(picture().read().ljust(60_000_001)), "over 60 MB"),
        (lambda: upload(picture(kind="WEBP").read().ljust(10_000_001)), "WebP picture is over 10 MB"),
        (lambda: picture((10_000, 3_401), "PNG", "1"), "PNG picture has over 34 megapixels"),
        (lambda: picture((30_001, 2), "PNG", "1"), "over 30,000 pixels long"),
        (lambda: claiming(20_000, 11_000), "over 210 megapixels"),
        (lambda: claiming(9_000, 6_000, progressive=True), "progressive JPEG picture has over 51 megapixels"),
        (lambda: upload(iphone_photo().read()[:-200]), "not a whole JPEG"),
        # This one crashes pi-heif 1.4.
        (lambda: upload(iphone_photo().read().replace(b"Exif", b"Ex\xbff", 1)), "not a whole JPEG"),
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
def test_a_phones_50_megapixel_photo_is_taken(tab):
    assert tab.post({"portrait": upload(picture((8160, 6144)).read().ljust(20_000_000))}).status == 200


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "kind", "mode"), [((16_320, 12_240), "JPEG", "L"), ((5_830, 5_830), "PNG", "RGBA")], ids=["JPEG", "PNG"]
)
def test_the_largest_pictures_take_bounded_memory(size, kind, mode, tmp_path):
    (path := tmp_path / "picture").write_bytes(picture(size, kind, mode).read())
    setup = "from characters.services.pictures import read_picture"
    assert measure_growth(setup, f"read_picture(open({str(path)!r}, 'rb'), 1280)") < 250


@pytest.mark.slow
def test_the_largest_heic_takes_bounded_memory():
    path = Path(__file__).parent / "24-megapixels.heic"
    setup = "from characters.services.pictures import _decode_heic"
    assert measure_growth(setup, f"_decode_heic(Path({str(path)!r}).read_bytes(), 1280)") < 200


def test_a_request_far_too_large_is_not_even_read(player, tab):
    assert player.post(tab.path, {}, CONTENT_LENGTH="70000000").status_code == 413


def test_a_portrait_is_not_kept_by_shared_caches(tab):
    answer = stored(tab.post({"portrait": picture()}))
    assert answer["Cache-Control"] == "private, no-cache"
    assert tab.client.get(tab.character.portrait_url, headers={"If-None-Match": answer["ETag"]}).status_code == 304


def test_a_removed_portrait_is_not_served(tab):
    tab.post({"portrait": picture()}).press("remove-portrait")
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
