"""Psi Morphs at the table. The chapter has no dice, and does not say when a pool refills."""

from rulesets.core.play.kit import Alert, Kit
from rulesets.psi_morphs.data import ATTRIBUTES, GROUPS, POOLS
from rulesets.psi_morphs.rules import Morph


def play(kit: Kit, morph: Morph) -> None:
    for key in POOLS:
        if kit.total(key) > 0 or key == "hp":
            kit.pool(key, harm=key == "hp")
    if kit.pools["hp"].current <= 0:
        kit.alerts.append(Alert("Out of hit points", "The book does not say what follows, so your GM does."))
    for key in GROUPS:
        if kit.total(key):
            masters = morph.master_ranks.get(key)
            kit.bonus(key, note=f"{masters} master" if masters else "", tray="Skills")
    for key in ATTRIBUTES:
        kit.bonus(key, tray="Attributes")
