"""Psi Morphs at the table. The chapter has no dice, and does not say when a pool refills."""

from rulesets.core.play.kit import Kit
from rulesets.psi_morphs.data import ATTRIBUTES, GROUPS, POOLS
from rulesets.psi_morphs.rules import Morph


def play(kit: Kit, morph: Morph) -> None:
    for key in POOLS:
        if kit.total(key) > 0 or key == "hp":
            kit.pool(key, harm=key == "hp")
    for key in (*ATTRIBUTES, *GROUPS):
        if kit.total(key):
            kit.bonus(key)
