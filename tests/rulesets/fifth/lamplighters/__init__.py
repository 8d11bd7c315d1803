"""A whole game in one folder, made up for the tests. The `fifth_game` fixture lets discovery find it."""

from dataclasses import dataclass
from pathlib import Path

from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry, Kind
from rulesets.core.game import Game
from rulesets.core.questions import Option, menu_of
from rulesets.core.rulings import Ruling
from rulesets.core.sheet import Sheet

VIRTUES = {"nerve": "Nerve", "wit": "Wit"}


@dataclass
class Lamplighter:
    lamp: Entry | None


def create(build: Build) -> Lamplighter:
    step = build.step("concept", "Concept")
    step.summary = build.identity()

    build.step("virtues", "Virtues", "Share out your points, and roll for oil.")
    points = Budget(build.rulings["points"], "point|points", exact=True)
    menu = menu_of(VIRTUES, lambda key: Option(key, VIRTUES[key], build.explain(key)))
    bought = build.ranks("virtues", "Virtues", menu, budget=points, least=1, look="pips")
    build.add_each(bought, "Bought")
    build.settle(points)
    build.add("oil", sum(build.dice("oil", "Oil", 2, 6).answer), "Rolled")

    build.step("lamp", "Lamp")
    lamp = build.pick("lamp", "Lamp", build.content("lamp"))
    build.grant(lamp, at="lamp")

    build.step("details", "Finishing touches")
    build.story()
    return Lamplighter(lamp)


def derive(build: Build, lamplighter: Lamplighter) -> None:
    build.add("glow", 10, "Base")
    build.add_value("glow", "nerve", times=2)


def lay_out(sheet: Sheet, lamplighter: Lamplighter) -> None:
    sheet.tags = [lamplighter.lamp.name] if lamplighter.lamp else []
    pools = [sheet.number("glow", pool=True), sheet.number("oil", pool=True)]
    sheet.headline(*pools)
    sheet.section("Virtues", "scores", map(sheet.number, VIRTUES))
    sheet.section("Pools", "numbers", pools)


GAME = Game(
    id="lamplighters",
    name="Lamplighters",
    pitch="Keep the streets lit until dawn.",
    credit="Lamplighters was made up to test Musterbook.",
    folder=Path(__file__).parent,
    labels=VIRTUES | {"glow": "Glow", "oil": "Oil"},
    kinds=(Kind("lamp", "Lamp", bonuses=("glow", *VIRTUES)),),
    rulings=(Ruling("points", "Virtue points", "Some tables want bolder lamplighters.", 5, range(2, 21)),),
    create=create,
    derive=derive,
    lay_out=lay_out,
)
