"""The parts that are drawn on every click: the wizard, a sheet's sections, the roster and play.

They are Jinja macros, which draw a long list several times as fast as Django's templates. Pages are Django's.
"""

from functools import cache
from typing import Any

from crispy_forms.templatetags.crispy_forms_filters import as_crispy_field
from crispy_forms.utils import render_crispy_form
from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from characters.ui.markup import balance, face, source_tag
from rulesets.core import words


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(settings.BASE_DIR / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=settings.DEBUG,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (words.figure, words.signed, words.counted, words.plural, slugify)
    environment.filters |= {each.__name__: each for each in filters}
    environment.globals |= {
        "balance": balance,
        "face": face,
        "source_tag": source_tag,
        "url": lambda name, *args: reverse(name, args=args),
        "django_template": render_to_string,
        "crispy_field": as_crispy_field,
        "crispy_form": render_crispy_form,
    }
    return environment


def draw(template: str, macro: str, *args: Any) -> SafeString:
    drawn: str = getattr(_environment().get_template(template).module, macro)(*args)
    return mark_safe(drawn)
