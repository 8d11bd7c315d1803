from pathlib import Path

from rulesets.core.game import Account, Game, Start
from rulesets.cradle import advancement, play, rules, sheet, terms

GAME = Game(
    id="cradle",
    name="The Cradle",
    pitch="Void pirates, shaped by the gravity of home. Trade your years for skills and gold.",
    credit="The Cradle belongs to its authors; the name is the setting's. Musterbook is unofficial.",
    folder=Path(__file__).parent,
    labels=terms.LABELS,
    families={"skill": "skill", "talent": "talent"},
    kinds=terms.KINDS,
    rulings=terms.RULINGS,
    waivable=terms.WAIVABLE,
    adjustable=(*terms.ATTRIBUTES, "hp", "vessel_hp", "psi", "skill:", "talent:"),
    compared=(*terms.ATTRIBUTES, "hp", "skill:"),
    start=Start("age", "Age", rules.ADULT, 1000),
    awards={"xp": "XP"},
    accounts=(Account("XP", "xp_total", "xp_spent"), Account("oz", "gold_start", "gold_left", money=True)),
    create=rules.create,
    advance=advancement.advance,
    derive=rules.derive,
    lay_out=sheet.lay_out,
    play=play.play,
)
