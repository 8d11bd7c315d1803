"""Rendering of the fragments that are redrawn on each tap: the wizard, a sheet's sections, the roster and play.

They are Jinja templates, which render a long list several times as fast as Django's. Whole pages are Django's.
"""

from typing import Any

from crispy_forms.templatetags.crispy_forms_filters import as_crispy_field
from crispy_forms.utils import render_crispy_form
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from jinja2 import Environment

from characters.ui.markup import describe_balance, game_drawing, portrait_or_initials, source_tag
from characters.ui.terms import list_terms, with_terms
from rulesets.core import words


def render_fragment(template_name: str, **context: Any) -> SafeString:
    """Render a Jinja template, to answer a script with or to put into a page."""
    return mark_safe(render_to_string(template_name, context, using="jinja2"))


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
        "crispy_field": as_crispy_field,
        "crispy_form": render_crispy_form,
        "list_terms": list_terms,
        "portrait_or_initials": portrait_or_initials,
        "render_to_string": render_to_string,
        "source_tag": source_tag,
        "url": lambda name, *args: reverse(name, args=args),
    }
    return environment
