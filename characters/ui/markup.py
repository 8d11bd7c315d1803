"""Small pieces of markup that both Django's templates and the Jinja fragments use."""

import secrets
from functools import cache
from typing import Any, cast

from django.core import signing
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from characters.models import Character
from characters.ui.initials import find_initials, pick_colour
from rulesets.core.budget import Budget
from rulesets.core.game import Game
from rulesets.core.words import counted

AUTHOR_FIELD = "form-author"
HIDDEN_INPUT = '<input type="hidden" name="{}" value="{}">'
# It is an SVG because `color` is then an attribute, which the Content-Security-Policy allows where it bars a style.
INITIALS = '<svg class="initials" viewBox="0 0 40 40" color="{}" aria-hidden="true"><text x="20" y="26">{}</text></svg>'


def describe_balance(budget: Budget) -> tuple[str, str]:
    """Return what is left of a budget, such as ("1", "point left") or ("27", "XP over")."""
    number, _, unit = counted(max(budget.available, -budget.available), budget.unit).partition(" ")
    return number, f"{unit} {'over' if budget.left < 0 else 'left'}"


@cache
def source_tag(source: str) -> SafeString:
    """Render the tag that marks an entry that is not the book's own."""
    if source in ("", "book"):
        return SafeString()
    return format_html('<span class="tag {}">{}</span>', source, source.capitalize())


@cache
def emblem(game: Game[Any]) -> SafeString:
    """Render a game's emblem inline, so that it takes the colour of the text around it."""
    return format_html('<span class="emblem" aria-hidden="true">{}</span>', game_drawing(game, "emblem"))


@cache
def game_drawing(game: Game[Any], name: str) -> SafeString:
    """Return one of a game's SVG files to put inline, where it can use the page's colours, or "" if there is none."""
    path = game.folder / "static" / f"{name}.svg"
    return mark_safe(path.read_text(encoding="utf-8") if path.exists() else "")


def portrait_or_initials(character: Character, portrait_url: str = "") -> SafeString:
    """Render a character's portrait, or else its initials on its colour, or its game's emblem while it has no name.

    `portrait_url` is for a visitor by the share link, who may not use the portrait's own address.
    """
    if character.portrait_tag:
        return format_html('<img class="portrait" src="{}" alt="">', portrait_url or character.portrait_url)
    if initials := find_initials(character.name):
        return format_html(INITIALS, pick_colour(character.name), initials)
    return emblem(character.game)


def once_token() -> SafeString:
    """Render the hidden field by which a view tells a form that is sent twice from two forms that say the same."""
    return format_html(HIDDEN_INPUT, "token", secrets.token_hex(8))


def form_tokens(request: HttpRequest) -> SafeString:
    """Render a form's CSRF token, and a signed note of who is signed in, which `ui.unsent_forms` reads.

    Masking the one and signing the other are slow, so all the forms of a page share them.
    """
    if "form_tokens" not in vars(request):
        fields = {"csrfmiddlewaretoken": get_token(request)}
        if request.user.is_authenticated:
            fields[AUTHOR_FIELD] = signing.dumps(request.user.pk, salt=AUTHOR_FIELD)
        vars(request)["form_tokens"] = format_html_join("", HIDDEN_INPUT, fields.items())
    return cast("SafeString", vars(request)["form_tokens"])
