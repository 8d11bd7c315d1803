"""The Cradle, as it declares itself to Musterbook."""

from pathlib import Path

from rulesets.core.game import Account, Game, Start
from rulesets.cradle import advancement, advice, data, play, rules, sheet

GAME = Game(
    id="cradle",
    name="The Cradle",
    pitch="Void pirates, shaped by the gravity of home. Trade your years for skills and gold.",
    credit="The Cradle belongs to its authors; the name is the setting's. Musterbook is unofficial.",
    folder=Path(__file__).parent,
    labels=data.LABELS,
    families={"skill": "skill", "talent": "talent"},
    kinds=data.KINDS,
    rulings=data.RULINGS,
    waivable=data.WAIVABLE,
    adjustable=(*data.ATTRIBUTES, "hp", "vessel_hp", "psi", "skill:", "talent:"),
    compared=(*data.ATTRIBUTES, "hp", "skill:"),
    start=Start("age", "Age", data.ADULT_AGE, 1000),
    awards={"xp": "XP"},
    accounts=(Account("XP", "xp_total", "xp_spent"), Account("oz", "gold_start", "gold_left", money=True)),
    pools=("hp", "vessel_hp"),
    gear_kinds=("gear",),
    is_armor=lambda entry: bool(data.read_armor_value(entry)),
    create=rules.create,
    advance=advancement.advance,
    derive=rules.derive,
    lay_out=sheet.lay_out,
    play=play.play,
    fight=play.FIGHT,
    odds=advice.show_odds,
    pitfalls=advice.find_pitfalls,
)
