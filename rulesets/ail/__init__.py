"""AI:L, as it declares itself to Musterbook."""

from pathlib import Path

from rulesets.ail import advancement, advice, data, play, rules, sheet
from rulesets.core import limits
from rulesets.core.game import Account, Game, Start

GAME = Game(
    id="ail",
    name="AI:L",
    pitch="Ascension Isle: Legacy. Buy your way from Mook to Legendary Hero, point by point.",
    credit="Ascension Isle: Legacy v0.40 belongs to its authors at the Sphere wiki. Musterbook is unofficial.",
    folder=Path(__file__).parent,
    labels=data.LABELS,
    families={"skill": "skill"},
    kinds=data.KINDS,
    rulings=data.RULINGS,
    waivable=data.WAIVABLE,
    adjustable=(*data.STATS, *data.POOLS, "skill:", "trait_points", "quirk_points"),
    compared=(*data.STATS, "skill:"),
    start=Start("cp", "Character Points", 0, limits.AMOUNT, usual=data.LOCAL_HERO.cp),
    creation_dice=False,
    awards={"cp": "CP", "quirk_award": "quirk point|quirk points"},
    accounts=(Account("CP", "cp_total", "cp_spent"),),
    shared_list=data.THEMES,
    pools=tuple(data.POOLS),
    gear_kinds=("gear",),
    create=rules.create,
    advance=advancement.advance,
    derive=rules.derive,
    lay_out=sheet.lay_out,
    play=play.play,
    fight=play.FIGHT,
    odds=advice.show_odds,
    pitfalls=advice.find_pitfalls,
)
