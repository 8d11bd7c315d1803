"""Ad Astra at the table."""

from dataclasses import replace

from rulesets.ad_astra.data import FATAL_SCORE, HEROISM_BONUS, POWER_COST, SKILLS, STATS, SURVIVAL_DC, USUAL_DC
from rulesets.ad_astra.rules import Spacer
from rulesets.core.dice import MOST_DICE, Dice
from rulesets.core.entries import Entry
from rulesets.core.play.dice import Roll, Target, Terms
from rulesets.core.play.fight import FightRules
from rulesets.core.play.kit import DAMAGE, INITIATIVE, Alert, Chance, Extra, Fact, Kit, Move, Reset, Row, Tray
from rulesets.core.words import signed

D20 = Dice(1, 20)
ANY_D20 = "d20"
CHECK = "check"
STABLE = "stable"
GUARD = 4
ATTACKS = {
    "melee": ("Melee", "str"),
    "ranged": ("Ranged", "dex"),
    "psionic_to_hit": ("Psionic", "mnd"),
    "psionic_weapon_to_hit": ("Psionic weapon", "str"),
}
RUINED = {"str": "Dead", "dex": "Immobile", "mnd": "Out of play"}
FIGHT = FightRules(defence="AC", dice=D20, initiative=D20, mooks=True)


def play(kit: Kit, spacer: Spacer) -> None:
    add_pools(kit)
    add_alerts(kit)
    add_attacks(kit, spacer)
    add_checks(kit, spacer)
    if "psionic-abilities" in spacer.class_abilities:
        add_powers(kit, spacer)

    kit.healing.append(Roll("heal", "Heroic heal", Dice(2, 6, 2), cost={"heroism": 1}, heals="hp"))
    heroism = (("Heroism", HEROISM_BONUS),)
    kit.chances.append(Chance("heroism", f"Heroism +{HEROISM_BONUS}", ANY_D20, adds=heroism, cost={"heroism": 1}))
    kit.chances += [
        Chance(key, f"Reroll: {kit.label(key)}", CHECK, times=kit.total(key)) for key in kit.family("rerolls:")
    ]
    kit.resets.append(Reset("session", "Start game session", "Heroism returns to 3.", ("heroism",), each_session=True))


def add_pools(kit: Kit) -> None:
    hp = kit.pool("hp", harm=True)
    kit.pool("heroism").awarded = True
    for stat in STATS:
        kit.pool(stat, harm=True).score = True
    hp.clears = kit.pools["str"].clears = (STABLE,)
    # The formulas read the score, so its damage reaches them too.
    hp.size -= points_lost(kit, "str")
    kit.facts.append(Fact("AC", str(current_ac(kit)), "ac", damage_terms(kit, "dex")))


def current_ac(kit: Kit) -> int:
    return kit.total("ac") - points_lost(kit, "dex")


def points_lost(kit: Kit, stat: str) -> int:
    return kit.total(stat) - kit.pools[stat].current


def damage_terms(kit: Kit, stat: str) -> Terms:
    return ((f"{STATS[stat]} damage", -lost),) if (lost := points_lost(kit, stat)) else ()


def stat_terms(kit: Kit, stat: str) -> Terms:
    return (*kit.terms(stat), *damage_terms(kit, stat))


def add_alerts(kit: Kit) -> None:
    ruined = [stat for stat in STATS if kit.pools[stat].current <= FATAL_SCORE]
    kit.alerts += [Alert(RUINED[stat], f"{STATS[stat]} has fallen to {kit.pools[stat].current}.") for stat in ruined]
    if kit.pools["hp"].current > 0 or "str" in ruined:
        return
    if STABLE in kit.state.marks:
        kit.alerts.append(Alert("Stable", "Unconscious, but not dying. More damage starts it again.", "warning"))
        return
    terms = (*stat_terms(kit, "str"), kit.term("level"))
    target = Target(SURVIVAL_DC, "holds on", "dies")
    kit.alerts.append(
        Alert(
            "Dying",
            "Unconscious. Each round, roll 20 or more, or die. An ally can stabilise you: MND + Knowledge against 15.",
            rolls=(Roll("survive", "Hold on", D20, terms, target=target),),
            moves=(Move("stabilised", "Stabilised by an ally", mark=STABLE),),
        )
    )


def attack(kit: Kit, key: str) -> Roll:
    name, stat = ATTACKS[key]
    return Roll(key, f"{name} attack", D20, (*kit.terms(key), *damage_terms(kit, stat)), name, is_check=True)


def add_attacks(kit: Kit, spacer: Spacer) -> None:
    def weapon_attacks(weapon: Entry) -> list[Roll]:
        """Return both usual attacks for a weapon that does not say which it makes."""
        return [attack(kit, key) for key in ([weapon.attack] if weapon.attack in ATTACKS else ["melee", "ranged"])]

    rows = kit.weapon_rows(weapon_attacks, (kit.term("damage_bonus"),) if kit.total("damage_bonus") else ())
    help = ""
    if "psionic-weapons" in spacer.class_abilities:
        values = ("psionic_weapon_to_hit", "psionic_weapon_damage")
        damage = Roll(
            "psionic-damage", "Psionic weapon damage", Dice(2, 8), (kit.term(values[1]),), "Damage", (DAMAGE,)
        )
        to_hit = replace(attack(kit, values[0]), short="To hit")
        deflect = replace(attack(kit, "ranged"), key="deflect", label="Send a shot back")
        rows[:0] = [Row("Psionic weapon", [to_hit, damage], values=values), Row(deflect.label, [deflect])]
        help = (
            "In place of an attack, a psionic weapon sends back a shot that missed you. "
            f"While you do nothing else, your AC against ranged attacks is {current_ac(kit) + GUARD}."
        )
    usual = ["melee", "ranged", *(["psionic_to_hit"] if "psionic-abilities" in spacer.class_abilities else [])]
    rolls = [attack(kit, key) for key in usual]
    rows.append(Row("Any other attack", rolls, values=("melee", "ranged", "psionic_to_hit", "damage_bonus")))
    extras = []
    if kit.has("sneak_damage"):
        bonus = kit.total("sneak_damage")
        price = f"{signed(bonus)} to the next damage roll"
        extras.append(Extra("sneak", "Sneak Attack", lambda roll: roll.plus("Sneak Attack", bonus), "", price, DAMAGE))
    kit.trays.append(Tray("attacks", "Attacks", rows=rows, extras=extras, help=help))


def check(kit: Kit, stat: str, skill: str) -> Roll:
    terms = (*stat_terms(kit, stat), *kit.terms(skill))
    return Roll(f"{stat}+{skill}", f"{stat.upper()} + {SKILLS[skill]}", D20, terms, tags=(CHECK,), is_check=True)


def add_checks(kit: Kit, spacer: Spacer) -> None:
    notes = {} if "psionic-abilities" in spacer.class_abilities else {"psionics": "to resist only"}
    rows = [
        Row(name, [check(kit, stat, skill) for stat in STATS], notes.get(skill, ""), (skill,))
        for skill, name in SKILLS.items()
        if kit.has(skill)
    ]
    initiative = Roll(INITIATIVE, "Initiative", D20, stat_terms(kit, "dex"), "DEX", (INITIATIVE,), is_check=True)
    kit.initiative = initiative
    target = Target(USUAL_DC, "stabilised", "still dying")
    aid = replace(check(kit, "mnd", "knowledge"), key="aid", label="Stabilise an ally", short="MND", target=target)
    kit.trays.append(Tray("checks", "Checks", [initiative, aid], [stat.upper() for stat in STATS], rows))


def add_powers(kit: Kit, spacer: Spacer) -> None:
    """Add Telekinesis, the one power whose rules we know, the powers that were taken, and the price of any other."""
    attempt = replace(check(kit, "mnd", "psionics"), key="telekinesis", label="Telekinesis", cost=POWER_COST)
    push = Roll("push", "Telekinesis damage", Dice(min(kit.total("level"), MOST_DICE), 4), short="Push")
    row = Row("Telekinesis", [replace(attempt, short="2 HP"), push], "against Physical + STR or DEX")
    help = "A power costs 2 HP even if it fails. Each further target costs 1 more, and gives -2. A push knocks down."
    rows = [row, *map(power_row, spacer.powers)]
    kit.trays.insert(1, Tray("powers", "Powers", rows=[each for each in rows if each.rolls], help=help))
    kit.abilities.update({f"power:{power.id}": power for power in spacer.powers})
    kit.moves.append(Move("power", "Any other power", cost=POWER_COST))


def power_row(power: Entry) -> Row:
    """Return a roll for any dice in a power's stat line. Its Use button pays for it, so they cost nothing."""
    rolls = [
        Roll(
            f"power:{power.id}:{place}",
            f"{power.name}: {each.text}",
            each.dice,
            tags=(DAMAGE,) if each.purpose == "damage" else (),
        )
        for place, each in enumerate(power.stated_dice)
        if each.dice
    ]
    return Row(power.name, rolls, power.detail)
