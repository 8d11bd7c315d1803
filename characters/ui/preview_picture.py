"""Draws the picture for a link's preview: a portrait or initials beside a title, in a game's colours."""

import io
import re
import textwrap
import unicodedata
from typing import NamedTuple

from django.conf import settings
from PIL import Image, ImageDraw, ImageFont, ImageOps

from characters.ui.initials import find_initials, pick_colour
from rulesets.core.game import games

SIZE = (1200, 630)
FACE = 340
MARGIN = 70
TEXT_LEFT = FACE + 2 * MARGIN
TEXT_WIDTH = SIZE[0] - TEXT_LEFT - MARGIN
FONTS = settings.BASE_DIR / "static" / "vendor" / "fonts"
SCRIPTS = ("latin", "latin-ext", "greek", "cyrillic")
PLAIN_THEME = {"game": "#0b6e69", "game-deep": "#1c2027", "game-light": "#7fd6cb"}


class PreviewCard(NamedTuple):
    title: str
    subtitle: str
    heading: str
    game_id: str = ""


class Typeface:
    """Inter at one size. Each script is a file of its own, and Pillow does not fall back from one to the next."""

    def __init__(self, weight: int, size: int) -> None:
        self._fonts = [ImageFont.truetype(FONTS / f"inter-{each}-{weight}-normal.woff2", size) for each in SCRIPTS]
        self._found: dict[str, ImageFont.FreeTypeFont | None] = {" ": self._fonts[0]}

    def can_write(self, text: str) -> bool:
        return all(map(self._find_font, text))

    def measure(self, text: str) -> float:
        return sum(font.getlength(letter) for letter in text if (font := self._find_font(letter)))

    def wrap(self, text: str, most_lines: int) -> list[str]:
        """Break a text into lines that fit, or return none if it has a letter that the font lacks."""
        text = " ".join(unicodedata.normalize("NFC", text).split())
        if not self.can_write(text):
            return []
        wraps = (textwrap.wrap(text, width, max_lines=most_lines, placeholder="…") for width in range(48, 1, -1))
        return next(lines for lines in wraps if all(self.measure(line) <= TEXT_WIDTH for line in lines))

    def write(self, draw: ImageDraw.ImageDraw, left: float, baseline: float, text: str, colour: str) -> None:
        for letter in text:
            draw.text((left, baseline), letter, colour, self._find_font(letter), anchor="ls")
            left += self.measure(letter)

    def _find_font(self, letter: str) -> ImageFont.FreeTypeFont | None:
        if letter not in self._found:
            # A font draws a letter that it lacks as it draws U+FFFF, which is no letter.
            having = (font for font in self._fonts if bytes(font.getmask(letter)) != bytes(font.getmask("\uffff")))
            self._found[letter] = next(having, None)
        return self._found[letter]


def draw_card(card: PreviewCard, portrait: bytes | None) -> bytes:
    """Return the card as a JPEG. A text in a script that our font lacks is left to the preview's own title."""
    theme = _read_theme(card.game_id)
    shades = Image.linear_gradient("L").rotate(90).resize(SIZE)
    picture = ImageOps.colorize(shades, theme["game"], theme["game-deep"])
    picture.paste(_draw_face(card.title, portrait), (MARGIN, (SIZE[1] - FACE) // 2), _draw_disc())
    draw = ImageDraw.Draw(picture)
    small = Typeface(400, 36)
    large = Typeface(600, 72)
    rows = [
        *((small, 64, line, theme["game-light"]) for line in small.wrap(card.heading.upper(), 1)),
        *((large, 86, line, "white") for line in large.wrap(card.title, 2)),
        *((small, 54, line, "white") for line in small.wrap(card.subtitle, 2)),
    ]
    baseline = (SIZE[1] - sum(height for _, height, _, _ in rows)) / 2 - 24
    for typeface, height, line, colour in rows:
        baseline += height
        typeface.write(draw, TEXT_LEFT, baseline, line, colour)
    if card.game_id:
        small.write(draw, SIZE[0] - MARGIN - small.measure("Musterbook"), SIZE[1] - 44, "Musterbook", "white")
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=88)
    return jpeg.getvalue()


def _read_theme(game_id: str) -> dict[str, str]:
    path = games()[game_id].folder / "static" / "theme.css" if game_id else None
    css = path.read_text(encoding="utf-8") if path and path.exists() else ""
    return PLAIN_THEME | dict(re.findall(r"--(game[\w-]*):\s*(#[0-9a-fA-F]{6})\b", css))


def _draw_face(name: str, portrait: bytes | None) -> Image.Image:
    if portrait:
        face = Image.open(io.BytesIO(portrait)).convert("RGB").resize((FACE, FACE))
    else:
        face = Image.new("RGB", (FACE, FACE), pick_colour(name))
        initials = find_initials(name)
        typeface = Typeface(600, 136)
        if typeface.can_write(initials):
            typeface.write(
                ImageDraw.Draw(face), (FACE - typeface.measure(initials)) / 2, FACE * 0.65, initials, "white"
            )
    ringed = Image.new("RGB", (FACE, FACE), "white")
    ringed.paste(face, mask=_draw_disc(inset=7))
    return ringed


def _draw_disc(inset: int = 0) -> Image.Image:
    """Return a round mask. It is drawn large and reduced, since Pillow does not smooth a circle's edge."""
    disc = Image.new("L", (FACE * 4, FACE * 4))
    ImageDraw.Draw(disc).circle((FACE * 2, FACE * 2), FACE * 2 - inset * 4, fill=255)
    return disc.reduce(4)
