import secrets
from functools import cache
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from characters import marks
from characters.fragments import draw
from rulesets.core import words
from rulesets.core.game import Game, games
from rulesets.core.sheet import Section

register = template.Library()
register.filter("figure", words.figure)
register.filter("signed", words.signed)
register.filter("counted", words.counted)
register.filter("plural", words.plural)
register.filter("source_tag", marks.source_tag)
register.simple_tag(marks.emblem, name="emblem")
register.simple_tag(marks.face, name="face")


@register.simple_tag
def sheet_section(section: Section, *, brief: bool = False) -> SafeString:
    return draw("sheets/sections.jinja", "section", section, brief)


@register.simple_tag
def once_token() -> SafeString:
    """Lets a view tell a form that is sent twice from two forms that say the same."""
    return format_html('<input type="hidden" name="token" value="{}">', secrets.token_hex(8))


@register.simple_tag(takes_context=True)
def tab(context: template.Context, name: str, pk: object, label: str) -> SafeString:
    url = reverse(name, args=[pk])
    path = context["request"].path
    # Every other page of a character or campaign lies under its first tab's address.
    within = path == url or (path.startswith(url) and not url.endswith(f"/{pk}/"))
    here = mark_safe(' aria-current="page"') if within else ""
    return format_html('<a href="{}"{}>{}</a>', url, here, label)


@register.simple_tag
def themes(game: Game[Any] | None = None) -> SafeString:
    """The style sheet of one game, or of all."""
    return mark_safe("".join(map(_theme, [game] if game else games().values())))


@cache
def _theme(game: Game[Any]) -> str:
    if not (game.folder / "static" / "theme.css").exists():
        return ""
    return format_html('<link rel="stylesheet" href="{}">', static(f"games/{game.folder.name}/theme.css"))
