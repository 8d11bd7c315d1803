"""The one place where a character is judged and its numbers are worked out."""

import json
from functools import cached_property
from typing import Any

from rulesets.core import limits
from rulesets.core.belongings import Holding
from rulesets.core.build import Build
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry
from rulesets.core.game import Game, games
from rulesets.core.inventory import count_belongings
from rulesets.core.problems import Problem
from rulesets.core.rulings_step import add_rulings_step
from rulesets.core.sheet import Sheet
from rulesets.core.words import Amount, as_json_number


class Evaluation:
    """The result of `evaluate`: a character's steps, questions, values and problems."""

    def __init__(self, build: Build, state: Any) -> None:
        self._build = build
        self.game: Game[Any] = build.game
        self.character = build.character
        self.library = build.library
        self.values = build.values
        self.questions = build.questions
        self.rulings = build.rulings
        self.used = build.used
        self.holdings = build.holdings
        """Today's inventory, by key."""
        self.purse = build.purse
        self.opened = build.opened
        self.step_of = build.step_of
        """The step of each question, by the question's key."""
        self.state = state
        """What the game's `create` returned."""
        self.steps = {step.key: step for step in build.steps}
        self.problems: list[Problem] = [problem for step in build.steps for problem in step.problems]
        self.errors = [problem for problem in self.problems if problem.severity == "error"]
        self.legal = not self.errors

    @property
    def broken(self) -> bool:
        """Whether some rule is broken, as opposed to some answer merely missing."""
        return any(problem.broken for problem in self.errors)

    @property
    def open_choices(self) -> list[Problem]:
        """The choices that advances have brought and the player has yet to make. Wrong ones do not count."""
        todos = (problem for problem in self.errors if problem.todo and not problem.blame)
        return [problem for problem in todos if self.steps[problem.step].advance is not None]

    @property
    def playable(self) -> bool:
        """Whether it is legal but for open choices. Until they are made, the character merely lacks their benefit."""
        return len(self.open_choices) == len(self.errors)

    @property
    def money(self) -> Amount:
        """What is in the purse today."""
        return self.values.totals.get(self.game.money.outgo, 0) if self.game.money else 0

    @property
    def starting_counts(self) -> dict[str, int]:
        """How many of each item creation bought, by its key in the inventory."""
        return {key: count for key, (_, count) in self._build.starting_gear.items()}

    @cached_property
    def sheet(self) -> Sheet:
        sheet = Sheet(self._build)
        self.game.lay_out(sheet, self.state)
        sheet.add_common_sections()
        return sheet

    @property
    def updates(self) -> list[tuple[Entry, Entry]]:
        """Each copy in the file for which the campaign offers something else, with what it offers."""
        return [(copy, new) for copy in self.character.content if (new := self.library.find_update(copy))]

    @property
    def item_updates(self) -> list[Holding]:
        """The items gained in play for which the campaign offers other figures."""
        return [each for each in self.holdings.values() if not each.started and self.library.find_update(each.entry)]

    @property
    def update_count(self) -> int:
        return len(self.updates) + len(self.item_updates)

    def self_contained(self) -> CharacterData:
        """Return the character with a copy of every entry that it uses and the book does not have."""
        own = [entry for entry in self.character.content if self._must_stay(entry)]
        waiting = [*self.used.values(), *filter(None, map(self.library.entry_of, self.values)), *own]
        needed: dict[tuple[str, str], Entry] = {}
        for entry in waiting:  # It grows as we go: an entry needs those that it mentions.
            if entry.source != "book" and (entry.kind, entry.id) not in needed:
                needed[entry.kind, entry.id] = entry
                waiting += self.library.mentioned(entry) if entry.kind in self.game.kind else ()
        stay = set(map(id, own))
        kept = [entry for entry in self.character.content if id(entry) in stay or (entry.kind, entry.id) in needed]
        carried = {(entry.kind, entry.id) for entry in kept}
        return self.character.with_content(kept + [entry for key, entry in needed.items() if key not in carried])

    def _must_stay(self, entry: Entry) -> bool:
        """Tell whether a copy is kept though no rule reads it. One that is only a copy of a library's entry can go."""
        if (entry.kind, entry.id) in self.used or entry.source == "custom":
            return True
        if self.game.refresh_copy(entry) == self.game.shipped.get(entry.kind, {}).get(entry.id):
            return False
        # An answer that is ignored for now may come back, and by then the table's entry may be gone.
        return _is_named(entry, self._answers_as_text)

    @cached_property
    def _answers_as_text(self) -> str:
        return _write_answers(self.character)

    def as_json(self) -> dict[str, Any]:
        return {
            "legal": self.legal,
            "values": {key: as_json_number(total) for key, total in self.values.totals.items()},
            "problems": [problem.as_json() for problem in self.problems],
        }


def evaluate(character: CharacterData, opened: str | None = None) -> Evaluation:
    """Run the game's rules. The step `opened` lists all of its options, which changes no verdict or number."""
    game = games()[character.game]
    build = Build(game, character, opened)
    state = game.create(build)
    build.adjust_up_to(0)
    build.check_requirements(build.steps, state)
    if game.advance:
        for index in range(len(character.advances)):
            build.advance = index
            build.adjust_up_to(index + 1)
            first = len(build.steps)
            game.advance(build, state)
            build.check_requirements(build.steps[first:], state)
        build.advance = None
    build.adjust()
    build.adjust_up_to(limits.ADVANCES + 1)
    count_belongings(build)
    build.values.deriving = True
    game.derive(build, state)
    add_rulings_step(build)
    return Evaluation(build, state)


def place_under(character: CharacterData, campaign_rules: CampaignRules) -> CharacterData:
    """Return the character as a campaign judges it. One that was under no campaign's rules keeps its Book entries."""
    placed = character.with_rules(campaign_rules)
    return keep_book_entries(placed) if character.campaign_rules.rulings is None else placed


def keep_book_entries(character: CharacterData) -> CharacterData:
    """Return a saved character with a copy of each Book entry that it uses and its campaign has replaced.

    A saved file has a copy of all that it uses, but for Book entries. So where it has none, it took the Book's, and a
    replacement is only on offer. These copies last while the character is in memory, and are never written.
    """
    game = games()[character.game]
    replaced = [
        game.shipped[kind][entry_id]
        for kind, entries in character.campaign_rules.entries.items()
        for entry_id in sorted(entries.keys() & game.shipped.get(kind, {}).keys())
        if entries[entry_id].replaces
    ]
    if not replaced:
        return character
    carried = {(entry.kind, entry.id) for entry in character.content}
    answers = _write_answers(character)
    named = [entry for entry in replaced if (entry.kind, entry.id) not in carried and _is_named(entry, answers)]
    if not named:
        return character
    used = evaluate(character.with_content([*character.content, *named])).used
    return character.with_content([*character.content, *(entry for entry in named if (entry.kind, entry.id) in used)])


def _write_answers(character: CharacterData) -> str:
    return json.dumps([character.choices, character.advances, character.plan], ensure_ascii=False)


def _is_named(entry: Entry, answers_as_text: str) -> bool:
    """Tell whether some answer may name the entry. It errs towards yes."""
    return f'{entry.id}"' in answers_as_text
