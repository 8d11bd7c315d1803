"""AI:L's odds, and its warnings. A roll is a stat, a skill and 1d10, or 1d6 in a skill that is not trained."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import count
from random import Random
from typing import Any, NamedTuple

from rulesets.ail.data import EDGE, LOCAL_HERO, POOL_OF, POOLS, STATS, THEMES, TRAINED, UNTRAINED, Tier
from rulesets.ail.rules import Hero, tier_at
from rulesets.core.evaluation import Evaluation
from rulesets.core.generator import fill
from rulesets.core.odds import Distribution, Odds, OddsPanel, format_chance, format_mean, keep_highest, sum_dice
from rulesets.core.questions import Choice, Option, Ranks
from rulesets.core.repairs import Pitfall, Repair, list_open_options, open_question, pay_for, with_counts
from rulesets.core.words import counted, figure, join_words

LOWEST_TARGET = 10
TARGET_STEP = 5
YARDSTICKS = "The chapter gives no target numbers, so these are our own yardsticks."
FEW_CP = 10
"""Up to this many CP short of a tier, the fixes name their raises. Further off, the generator spends the CP."""
UNDECIDED = "Undecided"


# Odds


def show_odds(odds: Odds, hero: Hero) -> None:
    advances = len(odds.evaluation.character.advances)
    # The numbers are today's, so a step that later advances have built on shows none.
    if odds.step.advance != (advances - 1 if advances else None):
        return
    for question in odds.step.questions:
        name = question.key.rpartition(".")[2]
        if name == "stats":
            show_stat_odds(odds)
        elif name in ("skills", "buy"):
            show_skill_odds(odds, question.key)
        elif name == "heroic_skills":
            show_surge_odds(odds, hero, question.key)


def roll_skill(stat: int, level: int) -> Distribution:
    dice = TRAINED if level > 0 else UNTRAINED
    return sum_dice(dice.number, dice.sides).plus(stat + level)


def find_target(roll: Distribution) -> int:
    """Return the lowest of 10, 15, 20 and so on that the roll can miss."""
    return next(target for target in count(LOWEST_TARGET, TARGET_STEP) if target > min(roll.ways))


def find_stat(odds: Odds, skill_id: str) -> str:
    """Return the stat that a skill is rolled with. Where the book names none, it is the character's best."""
    return odds.evaluation.library["skill"][skill_id].attribute or max(STATS, key=odds.total)


def show_stat_odds(odds: Odds) -> None:
    rows = []
    for stat, name in STATS.items():
        rolls = [roll_skill(odds.total(stat), level) for level in (0, 1, 3, 5)]
        rows.append([f"{name} {odds.total(stat)}", *(format_chance(roll.at_least(LOWEST_TARGET)) for roll in rolls)])
    panel = OddsPanel(
        title=f"Your chance to roll {LOWEST_TARGET} or more",
        text="You roll a stat + a skill + 1d10, or 1d6 if you are untrained. A point in a stat helps every such roll.",
        columns=("Stat", "Untrained", "Skill 1", "Skill 3", "Skill 5"),
        rows=rows,
        note=YARDSTICKS,
    )
    odds.panels.append(panel)


def show_skill_odds(odds: Odds, key: str) -> None:
    for option in odds.options(key):
        if option.entry:
            stat = find_stat(odds, option.entry.id)
            level = odds.total(f"skill:{option.entry.id}")
            now = roll_skill(odds.total(stat), level)
            target = find_target(now)
            raised = roll_skill(odds.total(stat), level + 1)
            odds.lines[key, option.id] = (
                f"Rolls {target}+ with {STATS[stat]}: {format_chance(now.at_least(target))}. "
                f"Next level: {format_chance(raised.at_least(target))}."
            )
    text = (
        "The first level is the best buy: it adds 1 and turns your 1d6 into 1d10, which is 3 more on an average roll. "
        "Each later level adds 1."
    )
    note = f"{YARDSTICKS} A skill that names no stat is shown with your best one."
    odds.panels.append(OddsPanel(title="What a level adds", text=text, note=note, after=key))


def show_surge_odds(odds: Odds, hero: Hero, key: str) -> None:
    """Compare the ways to spend Exploits on one roll: that of the latest Heroic skill, or else of the best skill."""
    skills = hero.heroic[-1:] or odds.evaluation.library["skill"]
    skill_id = max(skills, key=lambda name: odds.total(f"skill:{name}"))
    stat = find_stat(odds, skill_id)
    level = odds.total(f"skill:{skill_id}")
    bonus = odds.total(stat) + level
    plain = roll_skill(odds.total(stat), level)
    rolls = {
        "Plain roll": plain,
        f"Edge: +{EDGE} (costs 1)": plain.plus(EDGE),
        "Surge: better of 2d10 (costs 1)": keep_highest(2, 10, 1).plus(bonus),
        "Surge: both d10s (costs 3)": sum_dice(2, 10).plus(bonus),
    }
    targets = [find_target(plain) + step * TARGET_STEP for step in range(3)]
    skill = odds.evaluation.library["skill"][skill_id]
    pool = POOL_OF[stat]
    panel = OddsPanel(
        title="What a Surge is worth",
        text=f"For {STATS[stat]} {odds.total(stat)} + {skill.name} {level}. "
        f"You pay from your {POOLS[pool]} pool, which is back at {odds.total(pool)} after each scene.",
        columns=("Roll", "Average", *(f"{target}+" for target in targets)),
        rows=[
            [name, format_mean(roll.mean), *(format_chance(roll.at_least(target)) for target in targets)]
            for name, roll in rolls.items()
        ],
        note=f"An enemy Hero who survives your Surge gains from it, so save it for a finishing blow. {YARDSTICKS}",
        after=key,
    )
    odds.panels.append(panel)


# Warnings


def find_pitfalls(evaluation: Evaluation, hero: Hero) -> Iterator[Pitfall]:
    yield from check_tier(evaluation, hero)
    yield from check_stats(evaluation)
    yield from check_heroic_skills(evaluation)
    yield from check_entries(evaluation, hero)
    yield from check_themes(hero)


def latest_key(evaluation: Evaluation, in_creation: str, in_advance: str = "") -> str:
    """Return a question's key at the latest stage, which is the one where points can still be spent."""
    advances = len(evaluation.character.advances)
    return f"advances.{advances - 1}.{in_advance or in_creation}" if advances else in_creation


def check_tier(evaluation: Evaluation, hero: Hero) -> Iterator[Pitfall]:
    """The tier follows the CP that are spent, so one unspent point can cost a whole tier."""
    totals = evaluation.values.totals
    within_reach = tier_at(int(totals["cp_total"]))
    if within_reach.cp <= hero.tier.cp:
        return
    short = within_reach.cp - int(totals["cp_spent"])
    yield Pitfall(
        latest_key(evaluation, "skills", "buy"),
        "tier",
        f"Spend {figure(short)} more CP, and you are a {within_reach.name}.",
        f"Only CP that you spend count, so you are still a {hero.tier.name}. "
        f"You are missing out on {join_words(list_gifts(hero.tier, within_reach))}.",
        lambda: propose_spending(evaluation, short),
        steps=("stats", "ascent", "traits", "quirks"),
        early=short > FEW_CP,
        causes=("mortal", "traits", "quirks", "requirements"),
    )


def list_gifts(tier: Tier, higher: Tier) -> list[str]:
    gifts = ["Hero status"] if tier.cp < LOCAL_HERO.cp <= higher.cp else []
    gains = {
        "trait point|trait points": higher.trait_points - tier.trait_points,
        "quirk point|quirk points": higher.quirk_points - tier.quirk_points,
        "free stat point|free stat points": higher.hero_level - tier.hero_level,
        "Heroic skill|Heroic skills": higher.hero_level - tier.hero_level,
    }
    return gifts + [counted(gain, unit) for unit, gain in gains.items() if gain]


class Raisable(NamedTuple):
    """A stat or skill that a fix could raise."""

    question: Ranks
    option: Option

    @property
    def is_new_skill(self) -> bool:
        return self.option.entry is not None and not self.option.rank

    def price(self, earlier_raises: int = 0) -> int:
        return int(self.question.price(self.option.id, self.option.rank + earlier_raises))


def propose_spending(evaluation: Evaluation, short: int) -> Iterator[Repair]:
    """Yield ways to spend at least `short` CP: the fewest raises first, and of those the ones on what is held."""
    keys = list(dict.fromkeys(latest_key(evaluation, key, "buy") for key in ("stats", "skills")))
    left = int(evaluation.values.totals["cp_left"])
    if short > FEW_CP:
        # A fixed seed gives the same answers when the button is pressed as when it was drawn.
        filled = fill(evaluation.character, Random(0), steps=[evaluation.step_of[key].key for key in keys])
        yield Repair(f"Spend all {figure(left)} CP for me", {key: filled.answer(key) for key in keys})
        return
    questions = [open_question(evaluation, key) for key in keys]
    raisable = [
        Raisable(question, option)
        for question in questions
        if isinstance(question, Ranks)
        for option in list_open_options(question)
    ]
    # New skills all cost the same, so a few stand for a list of any length.
    new_skills = [each for each in raisable if each.is_new_skill]
    raisable = [each for each in raisable if not each.is_new_skill] + new_skills[: short + 2]
    plans = [plan_raises(raisable, first, short) for first, each in enumerate(raisable) if each.price() <= left]
    plans.sort(key=lambda plan: (len(plan), sum(raisable[place].is_new_skill for place in plan)))
    for plan in plans:
        yield write_plan([(raisable[place], times) for place, times in plan.items()])


def plan_raises(raisable: list[Raisable], first: int, short: int) -> Counter[int]:
    """Begin with one raise, and go on with the dearest that fits. Return the raises by their place in `raisable`."""
    plan = Counter([first])
    short -= raisable[first].price()
    while fitting := [place for place, each in enumerate(raisable) if each.price(plan[place]) <= short]:
        place = max(fitting, key=lambda place: (raisable[place].price(plan[place]), not raisable[place].is_new_skill))
        short -= raisable[place].price(plan[place])
        plan[place] += 1
    return plan


def write_plan(plan: list[tuple[Raisable, int]]) -> Repair:
    answers: dict[str, Any] = {}
    for question in {each.question.key: each.question for each, _ in plan}.values():
        ranks = {each.option.id: each.option.rank + times for each, times in plan if each.question is question}
        answers |= with_counts(question, ranks)
    price = sum(each.price(earlier) for each, times in plan for earlier in range(times))
    raises = join_words(f"{each.option.name} to {each.option.rank + times}" for each, times in plan)
    return Repair(f"Spend {price} CP: raise {raises}", answers)


def check_stats(evaluation: Evaluation) -> Iterator[Pitfall]:
    """A stat at 0 leaves its pool empty, and the first level is the cheapest of all."""
    totals = evaluation.values.totals
    empty = [stat for stat in STATS if not totals[stat]]
    in_play = bool(evaluation.character.advances)
    is_affordable = totals["cp_left"] >= 2 * len(empty)
    if not empty or (in_play and not is_affordable):
        return
    key = latest_key(evaluation, "stats", "buy")
    names = join_words(STATS[stat] for stat in empty)

    def propose() -> Iterator[Repair]:
        ranks = {f"stat:{stat}" if in_play else stat: 1 for stat in empty}
        return pay_for(evaluation, f"Raise {names} to 1", with_counts(open_question(evaluation, key), ranks), key)

    why = "A stat at 0 adds nothing to its rolls, and nothing to its pool of Exploits. The first level costs only 2 CP."
    message = f"{names} {'is' if len(empty) == 1 else 'are'} still 0."
    yield Pitfall(key, "empty-stat", message, why, propose, early=is_affordable)


def check_heroic_skills(evaluation: Evaluation) -> Iterator[Pitfall]:
    """A Heroic skill is meant to be one that the character is adept at."""
    totals = evaluation.values.totals
    key = latest_key(evaluation, "heroic_skills")
    question = evaluation.questions.get(key)
    if not isinstance(question, Choice):
        return
    untrained = next((each for each in question.options if each.chosen and each.odd), None)
    if untrained is None or totals.get(f"skill:{untrained.id}"):
        return

    def propose() -> Iterator[Repair]:
        opened = open_question(evaluation, key)
        trained = [option for option in list_open_options(opened) if not option.odd]
        for option in sorted(trained, key=lambda option: -totals[f"skill:{option.id}"])[:2]:
            name = evaluation.library["skill"][option.id].name
            yield Repair(f"Make {name} Heroic instead", with_counts(opened, {untrained.id: 0, option.id: 1}))
        at = latest_key(evaluation, "skills", "buy")
        skill = untrained.id if at == "skills" else f"skill:{untrained.id}"
        levels = open_question(evaluation, at)
        if any(option.id == skill for option in list_open_options(levels)):
            yield from pay_for(evaluation, f"Raise {untrained.name} to 1", with_counts(levels, {skill: 1}), at)

    why = "You get only one Heroic skill for each Hero level. A Surge does most in a skill that you are good at."
    yield Pitfall(key, f"untrained:{untrained.id}", f"{untrained.name} is Heroic, but untrained.", why, propose)


def check_entries(evaluation: Evaluation, hero: Hero) -> Iterator[Pitfall]:
    """Points may be saved for later, but a character with no trait or no quirk at all has missed a part of the game."""
    reasons = {
        "trait": (hero.traits, "Traits are the special abilities that let you bend the rules."),
        "quirk": (hero.quirks, "Your GM rewards you for playing your quirks, so without one you earn none of that."),
    }
    for kind, (held, why) in reasons.items():
        key = latest_key(evaluation, f"{kind}s")
        question = evaluation.questions[key]
        if held or not is_any_offered(evaluation, kind):
            continue
        if isinstance(question, Choice) and question.budget and question.budget.left > 0:
            message = f"You have no {kind}, and {counted(question.budget.left, question.budget.unit)} to spend."
            yield Pitfall(key, "unspent", message, why, partial(propose_entries, evaluation, key), early=True)


def is_any_offered(evaluation: Evaluation, kind: str) -> bool:
    """Tell whether the table allows an entry of this kind whose requirements the character meets."""
    library = evaluation.library
    totals = evaluation.values.totals
    return any(not (library.refusal(entry) or entry.find_unmet(totals)) for entry in library[kind].values())


def propose_entries(evaluation: Evaluation, key: str) -> Iterator[Repair]:
    """Yield entries that ask nothing further, and first those that build on the character's highest numbers."""
    totals = evaluation.values.totals
    question = open_question(evaluation, key)
    fits = [
        (max((totals.get(value, 0) for value in (*entry.requires, *entry.bonuses)), default=0), option)
        for option in list_open_options(question)
        if (entry := option.entry) and not (entry.keyterm or entry.choose or question.refusal(option))
    ]
    for _, option in sorted(fits, key=lambda fit: -fit[0]):
        yield Repair(f"Take {option.name}", with_counts(question, {option.id: 1}))


def check_themes(hero: Hero) -> Iterator[Pitfall]:
    """Every character states a stance on each theme in play."""
    if unstated := hero.unstated_themes:
        rows = [*hero.themes, *({"theme": theme, "stance": UNDECIDED} for theme in unstated)]
        yield Pitfall(
            THEMES.key,
            "no-stance",
            f"You have not said where you stand on {join_words(unstated)}.",
            "A stance tells your table what matters to you, and playing to a theme can earn a small bonus.",
            lambda: [Repair(f"Put me down as “{UNDECIDED}” for now", {THEMES.key: rows})],
            early=True,
        )
