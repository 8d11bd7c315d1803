"""The pieces that a play page repeats many times. As templates they would be most of a tap's cost."""

from collections.abc import Iterable

from django import template
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from characters.digests import digest
from characters.play.models import Act
from characters.templatetags.musterbook import once_token
from rulesets.core.play.dice import Result, Roll
from rulesets.core.play.kit import Pool
from rulesets.core.words import figure, signed

register = template.Library()


@register.simple_tag(takes_context=True)
def hidden_fields(context: template.Context) -> SafeString:
    """Those that every form on the page carries."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">{}', context["csrf_token"], once_token()
    )


@register.filter
def anchor(key: str) -> str:
    """A key that the player named may hold anything, and an id may not."""
    return key if key.isascii() and key.isidentifier() else digest(key)


@register.filter
def has_ticked(posted: QueryDict | str, pk: object) -> bool:
    return isinstance(posted, QueryDict) and str(pk) in posted.getlist("characters")


@register.filter
def roll_cells(rolls: Iterable[Roll]) -> SafeString:
    cell = '<td><button type="submit" name="key" value="{}" class="roll{}" aria-label="{}: {}">{}</button></td>'
    cells = ((each.key, " usual" * each.usual, each.label, *[signed(each.bonus)] * 2) for each in rolls)
    return format_html_join("", cell, cells)


@register.filter
def roll_buttons(rolls: Iterable[Roll]) -> SafeString:
    button = '<button type="submit" name="key" value="{}" class="roll"><span>{}</span> <b>{}</b></button>'
    return format_html_join("", button, ((each.key, each.short or each.label, each.formula) for each in rolls))


@register.filter
def gauges(pools: Iterable[Pool]) -> SafeString:
    gauge = (
        '<p class="gauge-line{}"><span>{}</span> <span class="level"><b data-number>{}</b> <small>of {}</small></span>'
        '<progress max="{}" value="{}" aria-hidden="true"></progress></p>'
    )
    rows = ((" empty" * each.empty, each.label, each.shown, each.size_shown, each.size, each.current) for each in pools)
    return format_html_join("", gauge, rows)


@register.simple_tag
def entry(act: Act, named: object = False, stamped: bool = False) -> SafeString:
    """One act: `named` for its character, and `stamped` with who did it and when."""
    result, who = act.result, str(act.by or "")
    tags = format_html_join("", ' <span class="tag">{}</span>', [("Secret",)] * act.secret + [("Undone",)] * act.undone)
    name = f"{act.name or 'GM'}: " if named else ""
    foot = SafeString()
    if stamped:
        when = act.at.isoformat(timespec="seconds"), act.at.strftime("%d %b, %H:%M UTC")
        foot = format_html('<small class="when">{}<time datetime="{}">{}</time></small>', who and f"{who} · ", *when)
    if result is None:
        return format_html(
            '<div class="act{}"><p><span>{}</span>{}{}</p></div>', " undone" * act.undone, act, tags, foot
        )
    return format_html(
        '<div class="act{}"><b class="total">{}</b> '
        '<p><strong>{}{}</strong>{} <span class="sum">{}</span>{}{}</p></div>',
        " undone" * act.undone,
        figure(result.total),
        name,
        result.label,
        tags,
        _sum(result),
        format_html_join("", ' <span class="verdict">{}</span>', zip(filter(None, (result.verdict, act.text)))),
        foot,
    )


def _sum(result: Result) -> SafeString:
    faces = "".join(f"<i>{face}</i> " if counts else f"<s>{face}</s> " for face, counts in result.shown)
    terms = " ".join(
        f"{signed(amount)} {label}".strip().replace(" ", "\N{NO-BREAK SPACE}", 1) for label, amount in result.added
    )
    return format_html("{} {}{}", result.dice._replace(plus=0), mark_safe(faces), terms)
