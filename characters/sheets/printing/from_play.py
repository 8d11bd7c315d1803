"""What play has added to a character, for a fillable sheet. The file's own sections know nothing of it."""

from dataclasses import replace

from characters.models import Character
from characters.services.play_state import read_form_values
from characters.sheets.paper import Printed
from rulesets.core.play.kit import Carried, Kit
from rulesets.core.sheet import Line, Section
from rulesets.core.values import Term, Value
from rulesets.core.words import figure, plural


def with_play(printed: Printed, character: Character) -> Printed:
    """Needs "owner_or_gm"."""
    pools, notes, kit = read_form_values(character)
    lines = []
    for number, pool in enumerate(pool for pool in kit.pools.values() if pool.own):
        # Its own key is the player's text, and a dot in a field's name means a parent field.
        value = Value(f"own:{number}", pool.label, (Term("Size", pool.size),))
        pools[value.key] = pool.shown
        lines.append(Line(pool.label, f"({pool.size_shown})", value, pool=True))
    lines += _money(kit) + _stat_damage(kit)
    lines += [_gear(item) for item in kit.items.values() if item.number != item.started]
    sections = [Section("From play", "list", lines)] if lines else []
    return replace(printed, pools=pools, notes=notes, sections=sections)


def _money(kit: Kit) -> list[Line]:
    """A character that skipped its starting money has no box for it on the sheet."""
    if not (kit.account and kit.money) or kit.has(kit.account.outgo):
        return []
    value = Value(kit.account.outgo, "Money", (Term("In play", kit.money),))
    return [Line(value.label, value=value, note=plural(kit.account.unit), pool=True)]


def _stat_damage(kit: Kit) -> list[Line]:
    hurt = (pool for pool in kit.pools.values() if pool.score and not pool.full)
    return [Line(pool.label, pool.shown, note=f"damaged, from {pool.size_shown}") for pool in hurt]


def _gear(item: Carried) -> Line:
    if not item.number:
        return Line(item.name, note="none left")
    before = f"was {figure(item.started)}" if item.started else ""
    count = f"× {figure(item.number)}" if item.number > 1 or before else ""
    return Line(item.name, count, note=" · ".join(filter(None, (item.detail, before))))
