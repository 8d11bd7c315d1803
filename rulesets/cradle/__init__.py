from pathlib import Path

from rulesets.core.game import Game
from rulesets.cradle import advancement, rules, sheet, terms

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
    create=rules.create,
    advance=advancement.advance,
    derive=rules.derive,
    lay_out=sheet.lay_out,
)
