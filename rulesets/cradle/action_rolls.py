"""What an Action Roll adds and what armor stops, for the sheet in play and on paper alike."""

from collections.abc import Iterable

from rulesets.core.belongings import Holding
from rulesets.core.library import Library
from rulesets.core.play.dice import Terms
from rulesets.core.values import Ledger
from rulesets.cradle.data import read_armor_value
from rulesets.cradle.rules import Pirate

VESSEL = {"str": ("Vessel's Strength", 5), "agl": ("Vessel's Agility", 4)}
VESSEL_ARMOR = "10/4"
JAR_ARMOR = "12/6"


def attribute_terms(library: Library, values: Ledger, pirate: Pirate, skill_key: str) -> Terms:
    """Return the modifier of a skill's attribute. For a Neuro-Core's physical actions it is the vessel's."""
    skill = library.entry_of(skill_key)
    attribute = skill.attribute if skill else ""
    if pirate.neuro_core and attribute in VESSEL:
        return (VESSEL[attribute],)
    modifier = values.totals.get(f"{attribute}_modifier")
    return () if modifier is None else ((library.label(attribute), int(modifier)),)


def find_armor_value(holdings: Iterable[Holding]) -> tuple[str, str]:
    """Return the armor value of what is worn, and its name."""
    worn = next((each for each in holdings if each.is_armor and each.in_use and not each.is_refused), None)
    return (read_armor_value(worn.entry), worn.name) if worn else ("0/0", "")
