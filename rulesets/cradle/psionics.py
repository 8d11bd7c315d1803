"""The optional check for psionic potential, and the talents that follow."""

from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.cradle import training
from rulesets.cradle.terms import TALENT_TABLE
from rulesets.cradle.training import TOP_RANK, Pirate

LEAST_INT = 16
LEAST_CHECK = 19


def create(build: Build, pirate: Pirate, xp: Budget) -> None:
    step = build.step(
        "psionics", "Psionics", f"A rare gift. With Intellect {LEAST_INT} or more, you may roll for it once."
    )
    if build["int"] < LEAST_INT:
        step.summary = f"Needs INT {LEAST_INT}"
        build.note(f"Your Intellect is {build['int']}, so there is nothing to do here.")
        return
    if not build.switch("psionics", "Test for psionic potential", help=f"You need a {LEAST_CHECK} or 20 on a d20."):
        return
    check = build.dice("psi_check", "Psionic check", 1, 20, once=True)
    if not check.answer:
        return
    if check.answer[0] < LEAST_CHECK:
        check.result = step.summary = "No potential"
        return
    check.result = "Potential!"

    strength = build.dice("psi", "Psionic Strength", 3, 6)
    psi = sum(strength.answer)
    if strength.answer:
        strength.result, step.summary = str(psi), f"PSI {psi}"
    build.add("psi", psi, "Rolled")
    build.add("talent_limit", 2, "Free talents")
    build.add("talent_limit", max(0, psi // 2 - 5), f"PSI {psi}: one more at each of 12, 14, 16 and 18")

    free = _free_talents(build)
    for talent in free:
        training.train(build, pirate, talent, 1, label="Free at rank 1")
    if len(free) < 2 or strength.missing(strength.answer):
        return
    menu = build.content("talent")
    held = {talent.id: 1 for talent in free}
    ranks = build.ranks(
        "talents", "Talents", menu, budget=xp, cost=training.rank_cost, held=held, most=TOP_RANK, look="ladder"
    )
    for key, rank in ranks.items():
        training.train(build, pirate, menu.items[key], rank)
    if not training.check_talent_limit(build, pirate, "talents"):
        build.close("talents", lambda _: f"PSI {psi} allows {build['talent_limit']} talents", "talents")


def _free_talents(build: Build) -> list[Entry]:
    if build.rulings["free_talents"] == "choose":
        menu = build.content("talent")
        return build.picks("free_talents", "Free talents", menu, least=2, most=2, unit="talent|talents", look="chips")[
            :2
        ]
    throw = build.dice("talents", "Free talents", 2, 10, different=True)
    talents = [build.library["talent"][TALENT_TABLE[face - 1]] for face in dict.fromkeys(throw.answer)]
    throw.result = ", ".join(talent.name for talent in talents)
    return talents
