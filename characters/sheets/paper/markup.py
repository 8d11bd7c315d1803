"""The HTML that WeasyPrint is given. The template engine is our own, so it needs no Django settings."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from django.template import Context, Engine, Library

from characters.sheets.paper import prose
from characters.sheets.paper.order import mark
from characters.sheets.paper.places import TEMPLATES
from rulesets.core.sheet import Line
from rulesets.core.words import figure, signed

INDENTS = re.compile(r"(?<=>)\s*\n\s*(?=<)")
"""Each would be one more box to lay out."""

register = Library()
register.filter("paragraphs", prose.paragraphs)
register.filter("mark", mark)
register.filter("signed", signed)


@register.filter
def fit(text: str, letters: int) -> str:
    """The class that sets a text in smaller type when it has more than so many letters."""
    return "longest" if len(text) > 2 * letters else "long" if len(text) > letters else ""


@register.filter
def running_head(name: str) -> str:
    """The front page has the name in full. Django's own `truncatechars` would load the settings."""
    return name if len(name) <= 36 else f"{name[:35]}…"


@register.filter
def left_of(line: Line, pools: Mapping[str, str]) -> str:
    """What a pool's form field starts with."""
    return pools.get(line.value.key, figure(line.value.total)) if line.value else ""


@register.filter
def rulings(lines: Iterable[Line]) -> list[str]:
    """A tile has no room for its ruling, so each is said once under the row."""
    return list(dict.fromkeys(line.ruling for line in lines if line.ruling))


@cache
def _engine() -> Engine:
    return Engine(dirs=[str(TEMPLATES)], builtins=[__name__])


def html(template: str, context: dict[str, Any]) -> str:
    page = _engine().get_template(f"paper/{template}.html").render(Context(context, use_l10n=False, use_tz=False))
    return prose.printable(INDENTS.sub("", page))
