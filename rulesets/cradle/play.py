"""The Cradle at the table. The chapter does not give the Action Roll's dice, so the table names them."""

from rulesets.core.entries import Entry
from rulesets.core.play.dice import Roll
from rulesets.core.play.fight import FightRules
from rulesets.core.play.kit import Alert, Fact, Kit, Row, Tray
from rulesets.cradle.action_rolls import JAR_ARMOR, VESSEL, VESSEL_ARMOR, attribute_terms, find_armor_value
from rulesets.cradle.rules import Pirate

FIGHT = FightRules(wounds_name="Health Points", defence="AV")


def play(kit: Kit, pirate: Pirate) -> None:
    if pirate.neuro_core:
        add_neuro_core_pools(kit)
    else:
        kit.pool("hp", harm=True)
        shown, name = find_armor_value(kit.holdings.values())
        kit.facts.append(Fact("AV", shown, note=name or "No armor is worn."))
    if kit.pools["hp"].current <= 0:
        kit.alerts.append(Alert("Down", "At 0 HP you are unconscious or dying. Your GM says which."))

    def attacks(weapon: Entry) -> list[Roll]:
        if not weapon.attack:
            return []
        terms = (
            *kit.terms(weapon.attack),
            *attribute_terms(kit.evaluation.library, kit.evaluation.values, pirate, weapon.attack),
        )
        return [Roll("attack", "", kit.table_dice, terms, "To hit", is_check=True)]

    if weapons := kit.weapon_rows(attacks):
        kit.trays.append(Tray("attacks", "Attacks", rows=weapons))
    for family, title in (("skill:", "Skills"), ("talent:", "Talents")):
        for key in kit.family(family):
            kit.bonus(
                key,
                more=attribute_terms(kit.evaluation.library, kit.evaluation.values, pirate, key),
                note=f"rank {pirate.ranks.get(key, 0)}",
                tray=title,
            )
    for key, name in pirate.attributes.items():
        if kit.has(f"{key}_modifier"):
            kit.bonus(f"{key}_modifier", name, tray="Attributes", about=key)
    if pirate.neuro_core:
        rolls = [Roll(f"vessel:{key}", term[0], kit.table_dice, (term,), is_check=True) for key, term in VESSEL.items()]
        kit.trays.append(Tray("vessel", "Vessel", rows=[Row(roll.label, [roll]) for roll in rolls]))


def add_neuro_core_pools(kit: Kit) -> None:
    vessel = kit.pool("vessel_hp", "Vessel", harm=True)
    kit.pool("hp", "Brain", harm=True).shield = vessel.key
    if vessel.current > 0:
        kit.facts.append(Fact("AV", VESSEL_ARMOR, note="The vessel's armor."))
    else:
        kit.facts.append(Fact("AV", JAR_ARMOR, note="The jar's armor."))
        kit.alerts.append(Alert("Vessel wrecked", "Further damage reaches the jar, and the brain in it.", "warning"))
