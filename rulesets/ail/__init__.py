from pathlib import Path

from rulesets.ail import rules, sheet, terms
from rulesets.core.game import Game

GAME = Game(
    id="ail",
    name="AI:L",
    pitch="Ascension Isle: Legacy. Buy your way from Mook to Legendary Hero, point by point.",
    credit="Ascension Isle: Legacy v0.40 belongs to its authors at the Sphere wiki. Musterbook is unofficial.",
    folder=Path(__file__).parent,
    labels=terms.LABELS,
    families={"skill": "skill"},
    kinds=terms.KINDS,
    rulings=terms.RULINGS,
    create=rules.create,
    advance=rules.advance,
    derive=rules.derive,
    lay_out=sheet.lay_out,
)
