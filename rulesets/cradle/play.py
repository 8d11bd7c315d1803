"""The Cradle at the table. The chapter does not give the Action Roll's dice, so the player does."""

from rulesets.core.play.dice import Roll
from rulesets.core.play.kit import Kit, Tray
from rulesets.cradle.rules import Pirate

VESSEL = {"str": ("Vessel's Strength", 5), "agl": ("Vessel's Agility", 4)}


def play(kit: Kit, pirate: Pirate) -> None:
    kit.carry("gear", pirate.gear)
    kit.pool("hp", "Brain" if pirate.neuro_core else "", harm=True)
    if pirate.neuro_core:
        kit.pool("vessel_hp", "Vessel", harm=True)

    for key in (*kit.family("skill:"), *kit.family("talent:")):
        kit.bonus(key)
    for key, name in pirate.attributes.items():
        if kit.has(f"{key}_modifier"):
            kit.bonus(f"{key}_modifier", name)
    if pirate.neuro_core:
        kit.bonuses += [Roll(f"vessel:{key}", term[0], None, (term,)) for key, term in VESSEL.items()]
    if weapons := kit.weapons():
        kit.trays.append(Tray("damage", "Damage", weapons))
