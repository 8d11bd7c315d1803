"""The tags and filters that Django's templates use."""

from functools import cache
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from characters.common.http import is_loopback_url
from characters.content.updates import EntryUpdate, find_updates
from characters.models import Character, Member
from characters.services.advancement import describe_waiting
from characters.sheets.example import render_example_sheet
from characters.ui.campaign_tabs import build_tabs
from characters.ui.fragments import render_fragment
from characters.ui.markup import emblem, once_token, portrait_or_initials, source_tag
from characters.ui.terms import term_definitions, with_terms
from rulesets.core import words
from rulesets.core.entries import Entry
from rulesets.core.game import Game, games
from rulesets.core.sheet import Section

register = template.Library()
register.filter("figure", words.figure)
register.filter("signed", words.signed)
register.filter("counted", words.counted)
register.filter("plural", words.plural)
register.filter("source_tag", source_tag)
register.filter("to_spend", describe_waiting)
register.filter("is_loopback", is_loopback_url)
register.filter("with_terms", with_terms)
register.simple_tag(term_definitions, name="term_definitions")
register.simple_tag(render_example_sheet, name="example_sheet")
register.simple_tag(emblem, name="emblem")
register.simple_tag(portrait_or_initials, name="portrait_or_initials")
register.simple_tag(once_token, name="once_token")


@register.simple_tag
def sheet_section(section: Section, *, brief: bool = False) -> SafeString:
    return render_fragment("sheets/section.jinja", section=section, brief=brief)


@register.simple_tag(takes_context=True)
def tab(context: template.Context, name: str, pk: object, label: str) -> SafeString:
    """Link one tab of a character, marked if it is the current one."""
    url = reverse(name, args=[pk])
    path = context["request"].path
    # Every other page of a character lies under its first tab's address.
    within = path == url or (path.startswith(url) and not url.endswith(f"/{pk}/"))
    here = mark_safe(' aria-current="page"') if within else ""
    return format_html('<a href="{}"{}>{}</a>', url, here, label)


@register.inclusion_tag("campaigns/tabs.html", takes_context=True)
def campaign_tabs(context: template.Context, member: Member) -> dict[str, Any]:
    tabs, pages = build_tabs(member, context["request"].path)
    return {"tabs": tabs, "pages": pages}


@register.simple_tag
def theme_links(game: Game[Any] | None = None) -> SafeString:
    """Link the style sheet of one game, or of every game."""
    return mark_safe("".join(map(_link_theme, [game] if game else games().values())))


@cache
def _link_theme(game: Game[Any]) -> str:
    if not (game.folder / "static" / "theme.css").exists():
        return ""
    return format_html('<link rel="stylesheet" href="{}">', static(f"games/{game.folder.name}/theme.css"))


@register.filter
def available_updates(character: Character) -> list[EntryUpdate]:
    return find_updates(character).split()


@register.filter
def custom_entries(character: Character) -> list[Entry]:
    """List the character's custom entries, without any that the library refused for a fault."""
    library = character.evaluation.library
    kinds = character.game.kind
    own = (entry for entry in character.document.content if entry.source == "custom" and entry.kind in kinds)
    return [entry for entry in own if library[entry.kind].get(entry.id) == entry]


@register.filter
def with_tag(label: str, tag: str) -> str:
    return format_html('{} <span class="tag submitted">{}</span>', label, tag) if tag else label
