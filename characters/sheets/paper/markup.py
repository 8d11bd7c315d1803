"""The HTML that WeasyPrint is given. The template engine is our own, so it needs no Django settings."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from django.template import Context, Engine, Library

from characters.sheets.paper import prose
from characters.sheets.paper.places import TEMPLATES
from rulesets.core.sheet import Line
from rulesets.core.words import figure, signed

INDENTS = re.compile(r"(?<=>)\s*\n\s*(?=<)")
"""Each would be one more box to lay out."""
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")

register = Library()
register.filter("paragraphs", prose.paragraphs)
register.filter("figure", figure)
register.filter("signed", signed)


@register.filter
def mark(source: str) -> str:
    """What stands beside an entry that is not the game's own."""
    return "" if source == "book" else source.capitalize()


@register.filter
def fit(text: str, letters: int) -> str:
    """The class that sets a text in smaller type when it has more than so many letters."""
    return "longest" if len(text) > 2 * letters else "long" if len(text) > letters else ""


@register.filter
def left_of(line: Line, pools: Mapping[str, str]) -> str:
    """What a pool's form field starts with."""
    return pools.get(line.value.key, figure(line.value.total)) if line.value else ""


@cache
def _engine() -> Engine:
    return Engine(dirs=[str(TEMPLATES)], builtins=[__name__])


def html(template: str, context: dict[str, Any]) -> str:
    page = _engine().get_template(f"paper/{template}.html").render(Context(context, use_l10n=False, use_tz=False))
    return CONTROLS.sub(" ", INDENTS.sub("", page))
