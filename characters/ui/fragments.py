"""Rendering of the fragments that are redrawn on each tap: the wizard, a sheet's sections, the roster and play.

They are Jinja templates, which render a long list several times as fast as Django's. Whole pages are Django's.
"""

import re
from collections.abc import Callable
from typing import Any

from crispy_forms.utils import render_crispy_form
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from jinja2 import Environment

from characters.common.hashing import fingerprint_text
from characters.ui.markup import describe_balance, game_drawing, portrait_or_initials, source_tag
from characters.ui.terms import list_terms, with_terms
from rulesets.core import words

SHOWN_HEADER = "Musterbook-Shown"
START_TAG = re.compile(r'\s*<(?P<name>\w+)[^>]*? id="(?P<id>[^"]+)"')


def render_fragment(template_name: str, **context: Any) -> SafeString:
    """Render a Jinja template, to answer a script with or to put into a page."""
    return mark_safe(render_to_string(template_name, context, using="jinja2"))


class ShownElements:
    """The elements that the asking page shows already, which an answer need neither send nor have morphed.

    An element is known by the fingerprint of its whole HTML, so one that would differ in any way is always sent.
    `tokens` is the markup that is new in each answer, and that the page's script never posts.
    """

    def __init__(self, request: HttpRequest, tokens: str = "") -> None:
        self._fingerprints = set(request.headers.get(SHOWN_HEADER, "").split())
        self._tokens = str(tokens)

    def omit(self, element: str) -> SafeString:
        """Return a rendered element with its fingerprint or, if it is shown, an empty one that is `data-kept`.

        An element without an id cannot be found in the page, so it is returned as it is.
        """
        html = str(element)
        start = START_TAG.match(html)
        if start is None:
            return mark_safe(html)
        mark = fingerprint_text(html.replace(self._tokens, ""))
        return self._keep_or_draw(start["name"], start["id"], mark, lambda: html)

    def draw_changed(self, name: str, element_id: str, *inputs: object, caller: Callable[[], str]) -> SafeString:
        """Do as `omit` for the element in a `call` block, which is not even drawn if it is shown.

        `inputs` must change with all that the element shows, and have the same `repr` in every process.
        """
        return self._keep_or_draw(name, element_id, fingerprint_text(repr((element_id, inputs))), caller)

    def _keep_or_draw(self, name: str, element_id: str, mark: str, draw: Callable[[], str]) -> SafeString:
        if mark in self._fingerprints:
            return mark_safe(f'<{name} id="{element_id}" data-kept></{name}>')
        return mark_safe(str(draw()).replace(">", f' data-fingerprint="{mark}">', 1))


def make_environment(**options: Any) -> Environment:
    """Build the environment of the Jinja backend in the TEMPLATES setting."""
    environment = Environment(**options)
    environment.filters |= {
        "counted": words.counted,
        "figure": words.figure,
        "plural": words.plural,
        "signed": words.signed,
        "slugify": slugify,
        "with_terms": with_terms,
    }
    environment.globals |= {
        "describe_balance": describe_balance,
        "game_drawing": game_drawing,
        "crispy_form": render_crispy_form,
        "list_terms": list_terms,
        "portrait_or_initials": portrait_or_initials,
        "render_to_string": render_to_string,
        "source_tag": source_tag,
        "url": lambda name, *args: reverse(name, args=args),
    }
    return environment
