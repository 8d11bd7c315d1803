"""Psi Morphs, as it declares itself to Musterbook."""

from pathlib import Path

from rulesets.core.game import Game
from rulesets.psi_morphs import advice, data, play, rules, sheet

GAME = Game(
    id="psi-morphs",
    name="Psi Morphs",
    pitch="Psionic heroes in animal form. Spend your points and pick the powers that you want.",
    credit="Psi Morphs belongs to its author, who published it on the web. Musterbook is unofficial.",
    folder=Path(__file__).parent,
    labels=data.LABELS,
    kinds=data.KINDS,
    rulings=data.RULINGS,
    waivable=data.WAIVABLE,
    adjustable=tuple(data.LABELS),
    compared=(*data.ATTRIBUTES, *data.GROUPS, "hp", "pa_fp", "pe_fp"),
    pools=tuple(data.POOLS),
    creation_dice=False,
    gear_kinds=("gear",),
    create=rules.create,
    derive=rules.derive,
    lay_out=sheet.lay_out,
    play=play.play,
    pitfalls=advice.find_pitfalls,
)
