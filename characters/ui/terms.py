"""Markup by which a game's term opens to its definition.

A term is a button for a native popover, so it needs no script and no request. The definitions stand once at the end of
the page, outside any fragment that is redrawn.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from rulesets.core.game import Game

TERM = '<button type="button" class="term" popovertarget="term-{}-{}"{}>{}</button>'
NO_TAB_STOP = mark_safe(' tabindex="-1"')
PUNCTUATED = re.compile(r"<button[^>]*>[^<]*</button>[.,;:!?)]+")
"""A line may break after a button, which would leave its full stop alone on the next one."""
CACHED_LENGTH = 400
"""Texts up to this length are remembered, since a long list asks for the same ones at each tap."""


def with_terms(text: object, game: Game[Any], tab_stops: bool = True) -> SafeString:
    """Escape a plain text, and make each of the game's terms in it open its definition.

    Do not use it inside a button, a link or a summary. In a long list, pass `tab_stops=False`.
    """
    plain = str(text)
    mark = _mark_terms if len(plain) <= CACHED_LENGTH else _mark_terms.__wrapped__
    return mark(plain, game, tab_stops)


@lru_cache(maxsize=4_096)
def _mark_terms(text: str, game: Game[Any], tab_stops: bool) -> SafeString:
    attribute = "" if tab_stops else NO_TAB_STOP
    pieces = (
        format_html(TERM, game.id, key, attribute, piece) if key else escape(piece)
        for piece, key in game.glossary.split(text)
    )
    return _keep_punctuation("".join(pieces))


def _keep_punctuation(markup: str) -> SafeString:
    return mark_safe(PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', markup))


def list_terms(texts: Iterable[str], game: Game[Any]) -> SafeString:
    """List each term that the texts use, with a full stop. It gives the keyboard the terms that have no tab stop."""
    used = {key for text in texts for key in _find_keys(text[:CACHED_LENGTH], game)}
    terms = ((game.id, key, "", term.name) for key, term in game.glossary.terms.items() if key in used)
    listed = format_html_join(", ", TERM, terms)
    return _keep_punctuation(listed and f"{listed}.")


@lru_cache(maxsize=4_096)
def _find_keys(text: str, game: Game[Any]) -> frozenset[str]:
    return frozenset(key for _, key in game.glossary.split(text))


@cache
def term_definitions(game: Game[Any]) -> SafeString:
    """Render the definitions that a game's terms open. base.html does so for the page's `game`."""
    return mark_safe(render_to_string("parts/term_definitions.html", {"game": game}))
