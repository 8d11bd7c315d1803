"""Renders the paper's HTML. The template engine is a separate one, so that it needs no Django settings."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django.template import Context, Engine, Library, Origin
from django.template.loaders.filesystem import Loader

from characters.sheets.paper.types import source_label
from rulesets.core.sheet import Line
from rulesets.core.words import figure, signed

TEMPLATES = Path(__file__).resolve().parents[3] / "templates"
BREAK_BETWEEN_TAGS = re.compile(r"(?<=[>}])\n\s*(?=[<{]|$)")
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
RUN = re.compile(r".{1,500}(?:\s|$)|.{1,500}")
"""Long text is cut into runs, because WeasyPrint measures the rest of a run for every line that it takes from it."""
MOST_PARAGRAPHS = 1_500
"""Past this many, a story would be a ream of near-empty lines, so it runs on with a pilcrow at each break."""

register = Library()
register.filter(source_label)
register.filter(signed)


def strip_controls(text: str) -> str:
    return CONTROLS.sub(" ", text)


@register.filter
def paragraphs(text: str) -> list[list[str]]:
    """Split a text into paragraphs, and each paragraph into runs."""
    found = [line for line in map(str.strip, text.splitlines()) if line]
    if len(found) > MOST_PARAGRAPHS:
        found = [" ¶ ".join(found)]
    return [RUN.findall(paragraph) for paragraph in found]


@register.filter
def size_class(text: str, letters: int) -> str:
    """Return the CSS class that sets a text in smaller type when it has more than so many letters."""
    return "longest" if len(text) > 2 * letters else "long" if len(text) > letters else ""


@register.filter
def running_head(name: str) -> str:
    """Shorten a name for the top of a page. Django's own `truncatechars` would load the settings."""
    return name if len(name) <= 36 else f"{name[:35]}…"


@register.filter
def pool_value(line: Line, pools: Mapping[str, str]) -> str:
    """Return what a pool's form field shows at first."""
    return pools.get(line.value.key, figure(line.value.total)) if line.value else ""


@register.filter
def rulings(lines: Iterable[Line]) -> list[str]:
    """List the lines' rulings, each once. A tile has no room for its own, so they stand under the row."""
    return list(dict.fromkeys(line.ruling for line in lines if line.ruling))


class CompactLoader(Loader):
    """Drops a template's line breaks between tags, which would print as spaces or be more boxes to lay out."""

    def get_contents(self, origin: Origin) -> str:
        return BREAK_BETWEEN_TAGS.sub("", super().get_contents(origin))


@cache
def _get_engine() -> Engine:
    loaders = [("django.template.loaders.cached.Loader", [f"{__name__}.CompactLoader"])]
    return Engine(dirs=[str(TEMPLATES)], loaders=loaders, builtins=[__name__])


def render_html(template: str, context: dict[str, Any]) -> str:
    page = _get_engine().get_template(f"paper/{template}.html")
    return strip_controls(page.render(Context(context, use_l10n=False, use_tz=False)))
