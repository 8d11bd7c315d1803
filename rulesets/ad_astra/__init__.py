from pathlib import Path

from rulesets.ad_astra import rules, sheet, terms
from rulesets.core.game import Game

GAME = Game(
    id="ad-astra",
    name="Ad Astra",
    pitch="Light d20 space opera. Mix your own race and class, or take a sample and go.",
    credit="Ad Astra belongs to its author at the Dark Heritage blog (2017). Musterbook is unofficial.",
    folder=Path(__file__).parent,
    labels=terms.LABELS,
    families={"rerolls": "affinity"},
    kinds=terms.KINDS,
    rulings=terms.RULINGS,
    create=rules.create,
    advance=rules.advance,
    derive=rules.derive,
    lay_out=sheet.lay_out,
)
