"""Reads a PDF back with poppler, which shares no code with what wrote it."""

import html
import io
import re
import subprocess
from functools import cached_property

from PIL import Image, ImageOps

MM = 72 / 25.4
MARGIN = 10 * MM


class Reading:
    def __init__(self, pdf):
        self.data = getattr(pdf, "data", pdf)

    def _run(self, *command):
        done = subprocess.run(command, input=self.data, capture_output=True, check=True)
        assert done.stderr == b""
        return done.stdout

    @cached_property
    def info(self):
        rows = (row.partition(":") for row in self._run("pdfinfo", "-").decode().splitlines())
        return {name: value.strip() for name, _, value in rows}

    @cached_property
    def pages(self):
        """Each page's words, with one space between them."""
        return [" ".join(page.split()) for page in self._run("pdftotext", "-raw", "-", "-").decode().split("\f")[:-1]]

    @cached_property
    def text(self):
        return " ".join(self.pages)

    @cached_property
    def structure(self):
        """The tags and their text, in reading order."""
        return self._run("pdfinfo", "-struct-text", "-").decode()

    @cached_property
    def metadata(self):
        return self._run("pdfinfo", "-meta", "-").decode()

    @cached_property
    def fields(self):
        return len(re.findall(r"^ *Form\b", self.structure, re.MULTILINE))

    @cached_property
    def bookmarks(self):
        xml = self._run("pdftohtml", "-xml", "-i", "-stdout", "-", "unused").decode()
        return [html.unescape(label) for label in re.findall(r'<item page="\d+">(.*?)</item>', xml)]

    @cached_property
    def fonts(self):
        return [row.split()[0].partition("+")[2] for row in self._run("pdffonts", "-").decode().splitlines()[2:]]

    @cached_property
    def images(self):
        return len(self._run("pdfimages", "-list", "-").splitlines()[2:])

    def find_word(self, word):
        """Return the left, top, right and bottom of the first such word."""
        found = re.search(
            rf'xMin="(\S*)" yMin="(\S*)" xMax="(\S*)" yMax="(\S*)">{re.escape(word)}<',
            self._run("pdftotext", "-bbox", "-", "-").decode(),
        )
        return tuple(map(float, found.groups()))

    def picture(self, page=1, dpi=72):
        return Image.open(io.BytesIO(self._run("pdftoppm", "-gray", "-r", str(dpi), "-f", str(page), "-singlefile")))

    @cached_property
    def strays(self):
        """Words in the margins or off the page, and pages with any ink in their margins."""
        found = []
        pages = self._run("pdftotext", "-bbox", "-", "-").decode().split("<page ")[1:]
        for number, page in enumerate(pages, 1):
            width, height = map(float, re.match(r'width="(.*?)" height="(.*?)"', page).groups())
            boxes = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', page)
            boxes.append((*ImageOps.invert(self.picture(number)).getbbox(), f"ink on page {number}"))
            for *box, word in boxes:
                left, top, right, bottom = map(float, box)
                if min(left, top, width - right, height - bottom) < MARGIN:
                    found.append(word)
        return found
