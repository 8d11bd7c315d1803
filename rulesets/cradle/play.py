"""The Cradle at the table. The chapter does not give the Action Roll's dice, so the table names them."""

from rulesets.core.entries import Entry
from rulesets.core.play.dice import Roll, Terms
from rulesets.core.play.kit import Alert, Fact, Kit, Row, Tray
from rulesets.cradle.data import read_armor_value
from rulesets.cradle.rules import Pirate

VESSEL = {"str": ("Vessel's Strength", 5), "agl": ("Vessel's Agility", 4)}
VESSEL_ARMOR = "10/4"
JAR_ARMOR = "12/6"


def play(kit: Kit, pirate: Pirate) -> None:
    if pirate.neuro_core:
        add_neuro_core_pools(kit)
    else:
        kit.pool("hp", harm=True)
        worn = next((each for each in kit.holdings.values() if each.is_armor and each.in_use), None)
        note = worn.name if worn else "No armor is worn."
        kit.facts.append(Fact("AV", read_armor_value(worn.entry) if worn else "0/0", note=note))
    if kit.pools["hp"].current <= 0:
        kit.alerts.append(Alert("Down", "At 0 HP you are unconscious or dying. Your GM says which."))

    def attacks(weapon: Entry) -> list[Roll]:
        if not weapon.attack:
            return []
        terms = (*kit.terms(weapon.attack), *attribute_terms(kit, pirate, weapon.attack))
        return [Roll("attack", "", kit.table_dice, terms, "To hit", is_check=True)]

    if weapons := kit.weapon_rows(attacks):
        kit.trays.append(Tray("attacks", "Attacks", rows=weapons))
    for family, title in (("skill:", "Skills"), ("talent:", "Talents")):
        for key in kit.family(family):
            kit.bonus(key, more=attribute_terms(kit, pirate, key), note=f"rank {pirate.ranks.get(key, 0)}", tray=title)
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


def attribute_terms(kit: Kit, pirate: Pirate, skill_key: str) -> Terms:
    """Return the modifier of a skill's attribute. For a Neuro-Core's physical actions it is the vessel's."""
    skill = kit.evaluation.library.entry_of(skill_key)
    attribute = skill.attribute if skill else ""
    if pirate.neuro_core and attribute in VESSEL:
        return (VESSEL[attribute],)
    if kit.has(f"{attribute}_modifier"):
        return ((kit.label(attribute), kit.total(f"{attribute}_modifier")),)
    return ()
