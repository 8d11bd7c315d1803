import secrets
from functools import cache
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from rulesets.core import words
from rulesets.core.budget import Budget
from rulesets.core.game import Game, games

register = template.Library()
register.filter("figure", words.figure)
register.filter("signed", words.signed)
register.filter("counted", words.counted)
register.filter("plural", words.plural)


@register.filter
def balance(budget: Budget) -> tuple[str, str]:
    """Such as ("1", "point left") or ("27", "XP over")."""
    over = budget.left < 0
    number, _, unit = words.counted(-budget.left if over else budget.left, budget.unit).partition(" ")
    return number, f"{unit} {'over' if over else 'left'}"


@register.filter
@cache
def source_tag(source: str) -> SafeString:
    """Marks an entry that is not the book's own."""
    if source in ("", "book"):
        return SafeString()
    return format_html('<span class="tag {}">{}</span>', source, source.capitalize())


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
@cache
def emblem(game: Game[Any]) -> SafeString:
    """Inlined, so that it takes the colour of the text around it."""
    path = game.folder / "static" / "emblem.svg"
    drawing = path.read_text(encoding="utf-8") if path.exists() else ""
    return format_html('<span class="emblem" aria-hidden="true">{}</span>', mark_safe(drawing))


@register.simple_tag
def themes(game: Game[Any] | None = None) -> SafeString:
    """The style sheet of one game, or of all."""
    return mark_safe("".join(map(_theme, [game] if game else games().values())))


@cache
def _theme(game: Game[Any]) -> str:
    if not (game.folder / "static" / "theme.css").exists():
        return ""
    return format_html('<link rel="stylesheet" href="{}">', static(f"games/{game.folder.name}/theme.css"))
