"""Ad Astra, as it declares itself to Musterbook."""

from pathlib import Path

from rulesets.ad_astra import advice, data, play, rules, sheet
from rulesets.core.game import Account, Game, Start

GAME = Game(
    id="ad-astra",
    name="Ad Astra",
    pitch="Light d20 space opera. Mix your own race and class, or take a sample and go.",
    credit="Ad Astra belongs to its author at the Dark Heritage blog (2017). Musterbook is unofficial.",
    folder=Path(__file__).parent,
    labels=data.LABELS,
    families={"rerolls": "affinity"},
    kinds=data.KINDS,
    rulings=data.RULINGS,
    waivable=data.WAIVABLE,
    adjustable=(*data.STATS, *data.SKILLS, *data.TO_HIT, "hp", "ac", "damage_bonus", "rerolls:"),
    compared=(*data.STATS, "hp", "ac", *data.TO_HIT, *data.SKILLS, "rerolls:"),
    start=Start("level", "Level", 1, 100),
    accounts=(Account("credit|credits", "credits_start", "credits_left", money=True),),
    pools=("hp", "heroism"),
    gear_kinds=("gear", "armor"),
    is_armor=lambda entry: entry.kind == "armor",
    create=rules.create,
    advance=rules.advance,
    derive=rules.derive,
    lay_out=sheet.lay_out,
    play=play.play,
    fight=play.FIGHT,
    odds=advice.show_odds,
    pitfalls=advice.find_pitfalls,
)
