"""À la carte classes: any two different abilities."""

from rulesets.ad_astra.race import NOTHING_PSIONIC, entry_of
from rulesets.ad_astra.terms import SKILLS
from rulesets.core.build import Build
from rulesets.core.questions import Menu, Option

SKILL_BONUS = 3
ABILITIES = {
    "combat-bonus": ("Combat Bonus", "+1 to hit and damage; +2 from level 4 and +3 from level 8."),
    "sneak-attack": ("Sneak Attack", "Strike unseen, and your Subterfuge rank adds to the damage."),
    "psionic-abilities": (
        "Psionic Abilities",
        "You can use psionic powers, at 2 HP a use. Others can only resist them.",
    ),
    "psionic-weapons": (
        "Psionic Weapons",
        "An energy blade (2d8) with its own Combat Bonus. In place of an attack, send a missed shot back as a ranged "
        "attack. Do nothing else, and you have +4 AC against ranged attacks.",
    ),
    **{f"skill:{key}": (f"{name} Bonus", f"+{SKILL_BONUS} to {name}.") for key, name in SKILLS.items()},
}
PSIONIC = ("psionic-abilities", "psionic-weapons", "skill:psionics", "affinity:psionics")
ANY_AFFINITY = "affinity:"
SAMPLES = {
    "soldier": ("Soldier", ("combat-bonus", "skill:physical")),
    "scoundrel": ("Scoundrel", ("sneak-attack", "skill:subterfuge")),
    "expert": ("Expert", ("skill:knowledge", ANY_AFFINITY)),
    "knight": ("Knight", ("psionic-weapons", "psionic-abilities")),
    "gunslinger": ("Gunslinger", ("combat-bonus", "affinity:demolitions")),
    "bounty-hunter": ("Bounty Hunter", ("combat-bonus", "sneak-attack")),
    "agent": ("Agent", ("sneak-attack", "affinity:stealth")),
    "space-wizard": ("Space Wizard", ("skill:psionics", "psionic-abilities")),
}


def sample_of(abilities: list[str]) -> str | None:
    """The key of the sample class that this pair makes."""
    for key, (_, pair) in SAMPLES.items():
        if len(abilities) == 2 and all(
            wanted in abilities or (wanted == ANY_AFFINITY and any(held.startswith(wanted) for held in abilities))
            for wanted in pair
        ):
            return key
    return None


def class_name(abilities: list[str]) -> str:
    key = sample_of(abilities)
    return SAMPLES[key][0] if key else ""


def choose(build: Build, robot: bool) -> list[str]:
    step = build.step("class", "Class", "A class is any two abilities. Start from a sample, or mix your own.")
    samples = build.shortcuts("class", "Sample classes")
    policy = build.rulings["psionics_skill_bonus"]

    def describe(key: str) -> Option:
        if entry := entry_of(build, key):
            option = build.library.option(entry, prefix=ANY_AFFINITY)
            option.group = "Affinities: reroll a check in the field"
        else:
            option = Option(key, *ABILITIES[key], group="Skill bonuses" if key.startswith("skill:") else "Abilities")
        if robot and key in PSIONIC:
            build.forbid(option, "robot", NOTHING_PSIONIC)
        elif key == "skill:psionics" and policy == "never":
            option.closed = "Your table allows no Skill Bonus in Psionics"
        return option

    keys = [*ABILITIES, *(ANY_AFFINITY + key for key in build.library["affinity"])]
    menu = Menu({key: key for key in keys}, describe, (build.game.kind["affinity"],), prefixed=True)
    abilities = build.picks(
        "class_abilities", "Class abilities", menu, least=2, most=2, unit="ability|abilities", rule="class", look="list"
    )
    if "psionic-abilities" not in abilities:
        if policy == "with-abilities":
            build.close("class_abilities", lambda o: "Needs Psionic Abilities" if o.id == "skill:psionics" else "")
            if "skill:psionics" in abilities:
                build.error("class_abilities", "A Psionics Bonus needs Psionic Abilities.", blame=("skill:psionics",))
        if "psionic-weapons" in abilities:
            build.notice(
                "class_abilities", "Psionic Weapons without Psionic Abilities is legal, but you can use no powers."
            )
    for ability in abilities:
        family, _, key = ability.partition(":")
        if family == "skill":
            build.add(key, SKILL_BONUS, "Skill Bonus", ruling="psionics_skill_bonus" if key == "psionics" else "")
        elif family == "affinity":
            build.add(f"rerolls:{key}", 1, "Class")
    step.summary = class_name(abilities) or ("Your own mix" if abilities else "")

    if build.is_open:
        for key, (name, pair) in SAMPLES.items():
            parts = [describe(ability) for ability in pair if ability != ANY_AFFINITY]
            facts = [f"{part.name} affinity" if part.entry else part.name for part in parts]
            samples.options.append(
                Option(
                    key,
                    name,
                    facts=facts + ["An affinity of your choice"] * (ANY_AFFINITY in pair),
                    closed=next((part.closed for part in parts if part.closed), ""),
                    chosen=key == sample_of(abilities),
                    fills={"class_abilities": [part.id for part in parts]},
                )
            )
    return abilities
