"""Turns the Markdown pages of docs/ into Help pages."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

DOCS = settings.BASE_DIR / "docs"
SERVED = ("players/**/*.md", "hosts/limits.md", "developers/api.md", "developers/character-file.md")
"""The players' and GMs' guides, and the reference pages that they link to."""
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass(frozen=True)
class HelpGuide:
    name: str
    """Its path within docs/, without ".md"."""
    title: str
    sections: list[tuple[str, str]]
    """The anchor and heading of each section. In a dict, one called "Items" would hide `items` from a template."""
    html: SafeString


@cache
def find_guides() -> Mapping[str, Path]:
    """Return the files that are served, by name. No other address reaches the disk."""
    paths = (path for pattern in SERVED for path in sorted(DOCS.glob(pattern)))
    return {path.relative_to(DOCS).with_suffix("").as_posix(): path for path in paths}


@cache
def load_guide(name: str) -> HelpGuide:
    tokens = MARKDOWN.parse(find_guides()[name].read_text(encoding="utf-8"))
    headings = _anchor_headings(tokens)
    for token in tokens:
        _point_links(token.children or [], posixpath.dirname(name))
        if token.type in ("table_open", "fence"):
            token.attrSet("tabindex", "0")  # It may scroll sideways, which the keyboard must be able to do.
    title = next((text for tag, _, text in headings if tag == "h1"), name)
    sections = [(anchor, text) for tag, anchor, text in headings if tag == "h2"]
    return HelpGuide(name, title, sections, mark_safe(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})))


def _anchor_headings(tokens: list[Token]) -> list[tuple[str, str, str]]:
    """Give each heading the id that GitHub would, and return the tag, id and text of each."""
    headings = []
    seen = Counter(["content"])  # The frame's <main> has that id.
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            text = "".join(child.content for child in inline.children or ())
            stem = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            anchor = f"{stem}-{seen[stem]}" if seen[stem] else stem
            seen[stem] += 1
            token.attrSet("id", anchor)
            headings.append((token.tag, anchor, text))
    return headings


def _point_links(tokens: list[Token], folder: str) -> None:
    """Point links and images at their addresses here. A link to a file that is not served becomes plain text."""
    is_dropped = False
    for token in tokens:
        if token.type == "image":
            token.attrSet("src", static(posixpath.normpath(f"docs/{folder}/{token.attrs['src']}")))
        elif token.type == "link_open":
            address = _find_address(str(token.attrs["href"]), folder)
            token.attrSet("href", address)
            is_dropped = token.hidden = not address
        elif token.type == "link_close":
            token.hidden = is_dropped


def _find_address(link: str, folder: str) -> str:
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    name = posixpath.normpath(posixpath.join(folder, parts.path)).removesuffix(".md")
    if name not in find_guides():
        return ""
    return reverse("guide", args=[name]) + (f"#{parts.fragment}" if parts.fragment else "")
