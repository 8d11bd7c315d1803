"""Ad Astra at the table."""

from rulesets.ad_astra.data import SKILLS, STATS
from rulesets.ad_astra.rules import Spacer
from rulesets.core.play.dice import Dice, Roll, Target, Terms
from rulesets.core.play.kit import Alert, Chance, Extra, Kit, Move, Reset, Row, Tray

D20 = Dice(1, 20)
ANY_D20 = "d20"
CHECK = "check"
STABLE = "stable"
LOWEST_STAT = -5
GUARD = 4
ATTACKS = (
    ("melee", "Melee", "str"),
    ("ranged", "Ranged", "dex"),
    ("psionic_to_hit", "Psionic", "mnd"),
    ("psionic_weapon_to_hit", "Psionic weapon", "str"),
)
RUINED = {"str": "Dead", "dex": "Immobile", "mnd": "Out of play"}


def play(kit: Kit, spacer: Spacer) -> None:
    kit.carry("gear", spacer.gear)
    add_pools(kit)
    add_alerts(kit)
    add_attacks(kit, spacer)
    add_checks(kit, spacer)
    add_damage(kit)
    if "psionic-abilities" in spacer.class_abilities:
        kit.moves.append(Move("power", "Use a power (2 HP)", cost={"hp": 2}))

    if not kit.pools["hp"].full and kit.affords({"heroism": 1}):
        kit.healing.append(Roll("heal", "Heroic heal", Dice(2, 6, 2), cost={"heroism": 1}, heals="hp"))
    kit.chances.append(Chance("heroism", "Heroism +10", ANY_D20, adds=(("Heroism", 10),), cost={"heroism": 1}))
    kit.chances += [
        Chance(key, f"Reroll: {kit.label(key)}", CHECK, times=kit.total(key)) for key in kit.family("rerolls:")
    ]
    kit.resets.append(Reset("session", "Start game session", "Heroism returns to 3.", ("heroism",)))


def add_pools(kit: Kit) -> None:
    hp = kit.pool("hp", harm=True)
    kit.pool("heroism").awarded = True
    for stat in STATS:
        kit.pool(stat, harm=True).score = True
    hp.clears = kit.pools["str"].clears = (STABLE,)
    # The formulas read the score, so its damage reaches them too.
    hp.size -= points_lost(kit, "str")
    kit.facts.append(("AC", str(current_ac(kit))))


def current_ac(kit: Kit) -> int:
    return kit.total("ac") - points_lost(kit, "dex")


def points_lost(kit: Kit, stat: str) -> int:
    return kit.total(stat) - kit.pools[stat].current


def damage_terms(kit: Kit, stat: str) -> Terms:
    return ((f"{STATS[stat]} damage", -lost),) if (lost := points_lost(kit, stat)) else ()


def stat_terms(kit: Kit, stat: str) -> Terms:
    return (kit.term(stat), *damage_terms(kit, stat))


def add_alerts(kit: Kit) -> None:
    ruined = [stat for stat in STATS if kit.pools[stat].current <= LOWEST_STAT]
    kit.alerts += [Alert(RUINED[stat], f"{STATS[stat]} has fallen to {kit.pools[stat].current}.") for stat in ruined]
    if kit.pools["hp"].current > 0 or "str" in ruined:
        return
    if STABLE in kit.state.marks:
        kit.alerts.append(Alert("Stable", "Unconscious, but not dying. More damage starts it again.", "warning"))
        return
    terms = (*stat_terms(kit, "str"), kit.term("level"))
    target = Target(20, "holds on", "dies")
    kit.alerts.append(
        Alert(
            "Dying",
            "Unconscious. Each round, roll 20 or more, or die. An ally can stabilise you: MND + Knowledge against 15.",
            rolls=(Roll("survive", "Hold on", D20, terms, tags=(ANY_D20,), target=target),),
            moves=(Move("stabilised", "Stabilised by an ally", mark=STABLE),),
        )
    )


def add_attacks(kit: Kit, spacer: Spacer) -> None:
    rolls = [
        Roll(key, f"{name} attack", D20, (kit.term(key), *damage_terms(kit, stat)), short=name, tags=(ANY_D20,))
        for key, name, stat in ATTACKS
        if kit.has(key) and (key != "psionic_to_hit" or "psionic-abilities" in spacer.class_abilities)
    ]
    help = ""
    if "psionic-weapons" in spacer.class_abilities:
        terms = (kit.term("ranged"), *damage_terms(kit, "dex"))
        rolls.append(Roll("deflect", "Send a shot back", D20, terms, tags=(ANY_D20,)))
        help = (
            "In place of an attack, a psionic weapon sends back a shot that missed you. "
            f"While you do nothing else, your AC against ranged attacks is {current_ac(kit) + GUARD}."
        )
    kit.trays.append(Tray("attacks", "Attacks", rolls, help=help))


def add_checks(kit: Kit, spacer: Spacer) -> None:
    def check(stat: str, skill: str) -> Roll:
        terms = (*stat_terms(kit, stat), kit.term(skill))
        return Roll(f"{stat}+{skill}", f"{stat.upper()} + {SKILLS[skill]}", D20, terms, tags=(ANY_D20, CHECK))

    notes = {} if "psionic-abilities" in spacer.class_abilities else {"psionics": "to resist only"}
    rows = [
        Row(name, [check(stat, skill) for stat in STATS], notes.get(skill, ""))
        for skill, name in SKILLS.items()
        if kit.has(skill)
    ]
    target = Target(15, "stabilised", "still dying")
    aid = Roll("aid", "Stabilise an ally", D20, check("mnd", "knowledge").terms, tags=(ANY_D20, CHECK), target=target)
    kit.trays.append(Tray("checks", "Checks", [aid], [stat.upper() for stat in STATS], rows))


def add_damage(kit: Kit) -> None:
    rolls = kit.weapons((kit.term("damage_bonus"),) if kit.total("damage_bonus") else ())
    if kit.has("psionic_weapon_damage"):
        own_bonus = (kit.term("psionic_weapon_damage"),)
        rolls.insert(0, Roll("psionic-damage", "Psionic weapon damage", Dice(2, 8), own_bonus, short="Psionic weapon"))
    sneak = Extra("sneak", "Sneak attack", lambda roll: roll.plus("Sneak Attack", kit.total("sneak_damage")))
    if rolls:
        kit.trays.insert(1, Tray("damage", "Damage", rolls, extras=[sneak] if kit.has("sneak_damage") else []))
