from django import template
from django.utils.html import format_html

from characters.models import Character
from rulesets.core import career

register = template.Library()


@register.filter
def to_spend(character: Character) -> str:
    return career.waiting(character.evaluation)


@register.filter
def with_tag(label: str, tag: str) -> str:
    return format_html('{} <span class="tag submitted">{}</span>', label, tag) if tag else label
