"""Finds every number and section that a game's sheet can have, whether or not a character has it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rulesets.core.build import Build
from rulesets.core.character import CharacterData
from rulesets.core.game import Game
from rulesets.core.sheet import Line, Section, Sheet, Style


class Outline(Sheet):
    """A sheet with no answers, which keeps the lines that a real sheet drops for being absent or empty."""

    def section(self, title: str, style: Style, lines: Iterable[Line | None], *, private: bool = False) -> None:
        kept = [line for line in lines if line and style != "list"]
        labels = [Line(line.name, pool=line.pool) for line in kept]
        # Numbers that only some characters have, such as a psion's, come with others that cannot be foreseen.
        if not kept or (style == "numbers" and not any(line.value or line.pool for line in kept)):
            labels.append(Line(""))
        self.sections.append(Section(title, style, labels, private))

    def number(
        self, key: str, short: str = "", *, sign: bool = False, unit: str = "", note: str = "", pool: bool = False
    ) -> Line | None:
        # Numbers named after entries, such as skills, are the player's to write in.
        if self.build.library.entry_of(key):
            return None
        return Line(self.build.library.label(key), value=self.build.values.get(key), pool=pool)

    def facts(self, *keys: str) -> list[Line]:
        return [Line(self.build.questions[key].label) for key in keys if key in self.build.questions]


@lru_cache(maxsize=16)
def build_outline(game: Game[Any]) -> Outline:
    build = Build(game, CharacterData.blank(game.id), None)
    state = game.create(build)
    game.derive(build, state)
    outline = Outline(build)
    game.lay_out(outline, state)
    return outline
