"""The base of `Build`, with its calls for steps, values, problems and budgets."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from rulesets.core.belongings import Holding
from rulesets.core.budget import Budget
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry
from rulesets.core.game import Game
from rulesets.core.library import Library
from rulesets.core.problems import WAITING, Problem, Severity
from rulesets.core.questions import ADVANCE_STEP, Choice, Meter, Option, Question, Step
from rulesets.core.rulings import STARTER_CONTENT
from rulesets.core.values import Ledger, Term
from rulesets.core.words import Amount, counted

Q = TypeVar("Q", bound=Question)
CONSENT_OUTCOMES: dict[bool | None, tuple[Severity, str]] = {
    None: ("ask", "needs your GM's consent"),
    True: ("notice", "has your GM's consent"),
    False: ("error", "was refused by your GM"),
}


class BaseBuild:
    """Records one run of the rules. Keys are relative: in the third advance, "buy" means "advances.2.buy"."""

    def __init__(self, game: Game[Any], character: CharacterData, opened: str | None) -> None:
        self.game = game
        self.character = character
        self.rulings: dict[str, Any] = {
            key: decision if ruling.allows(decision := character.rulings.get(key)) else ruling.default
            for key, ruling in game.ruling.items()
        }
        self.campaign_rules = character.campaign_rules
        self.library = Library(
            game, character.content, starter=self.rulings[STARTER_CONTENT.key], campaign_rules=self.campaign_rules
        )
        self.values = Ledger(self.library.label)
        self.steps: list[Step] = []
        self.questions: dict[str, Question] = {}
        self.used: dict[tuple[str, str], Entry] = {}
        self.keyterms: dict[str, str] = {}
        self.advance: int | None = None
        self.opened = opened
        self.step_of: dict[str, Step] = {}
        self.purse: Budget | None = None
        """What creation's gear is bought from."""
        self.starting_gear: dict[str, tuple[Entry, int]] = {}
        self.lacked_value = ""
        """A value that this character does not have, so that no gear adds to it."""
        self.holdings: dict[str, Holding] = {}
        """Today's inventory. It is filled in after the last advance."""

    # Steps

    def step(self, key: str, title: str, help: str = "") -> Step:
        self.steps.append(Step(key, title, help, advance=self.advance))
        return self.steps[-1]

    def advance_step(self, help: str, title: str = "") -> Step:
        number = (self.advance or 0) + 1
        return self.step(f"{ADVANCE_STEP}{number}", title or f"Advance {number}", help)

    @property
    def is_open(self) -> bool:
        """Whether somebody will look at the current step, so that it is worth describing in full."""
        return self.steps[-1].key == self.opened

    def meter(self, label: str, value: int, total: int, note: str = "") -> None:
        self.steps[-1].meters.append(Meter(label, value, total, note))

    def note(self, text: str) -> None:
        self.steps[-1].notes.append(text)

    def key(self, key: str) -> str:
        return key if self.advance is None or key.startswith("advances.") else f"advances.{self.advance}.{key}"

    def ask(self, question: Q) -> Q:
        question.key = self.key(question.key)
        self.steps[-1].questions.append(question)
        self.questions[question.key] = question
        self.step_of[question.key] = self.steps[-1]
        return question

    def explain(self, key: str) -> str:
        """Return the game's explanation of an option, or else of the value with this key."""
        return (self.game.meanings.options.get(key) or self.library.meaning(key)).line

    def options(self, key: str) -> list[Option]:
        """Return the options of a question already asked, for a rule that learns more about them later."""
        question = self.questions[self.key(key)]
        return question.options if isinstance(question, Choice) else []

    def close(self, key: str, reason: Callable[[Option], str], rule: str = "") -> None:
        """Say why the options not yet chosen cannot be added."""
        for option in self.options(key) if self.holds(rule) else ():
            if not option.chosen:
                option.closed = option.closed or reason(option)

    # Values

    def add(self, key: str, amount: Amount, label: str, ruling: str = "") -> None:
        """Add a labelled term to a value. `ruling` is the key of the ruling that decided the term."""
        about = self.game.ruling[ruling] if ruling else None
        decided = f"{about.label}: {about.named(self.rulings[ruling])}" if about else ""
        unusual = about is not None and self.rulings[ruling] != about.default
        self.values.add(key, Term(label, amount, decided, unusual, self.advance))

    def add_each(self, amounts: Mapping[str, int], label: str, prefix: str = "") -> None:
        for key, amount in amounts.items():
            self.add(prefix + key, amount, label)

    def add_value(self, key: str, other: str, times: int = 1) -> None:
        """Add one value to another, under its own name."""
        label = self.library.label(other)
        self.add(key, times * self[other], label if abs(times) == 1 else f"{times} × {label} {self[other]}")

    def __getitem__(self, key: str) -> int:
        """Return a value's total so far, as a whole number. Money is kept in budgets."""
        return int(self.values.totals.get(key, 0))

    # Problems

    def problem(
        self,
        key: str,
        severity: Severity,
        message: str,
        *,
        code: str = "",
        todo: bool = False,
        size: Amount = 1,
        blame: tuple[str, ...] = (),
        rule: str = "",
    ) -> None:
        """Record a problem with the question `key`. The keywords are the fields of `Problem`."""
        self._record(Problem(key, "", severity, message, code, todo, size, blame, rule))

    def error(
        self, key: str, message: str, *, code: str = "", size: Amount = 1, blame: tuple[str, ...] = (), rule: str = ""
    ) -> None:
        self.problem(key, "error", message, code=code, size=size, blame=blame, rule=rule)

    def todo(self, key: str, message: str, size: Amount = 1, rule: str = "") -> None:
        self.problem(key, "error", message, code="missing", todo=True, size=size, rule=rule)

    def notice(self, key: str, message: str, *, code: str = "") -> None:
        self.problem(key, "notice", message, code=code)

    def offer(self, key: str, message: str) -> None:
        """Say that something gained in play waits at a question, such as "1 science to choose". Leaving it is legal."""
        self.problem(key, "notice", message, code=WAITING)

    def ask_gm(
        self, key: str, subject: str, detail: str = "", blame: tuple[str, ...] = (), *, refused: Severity = "error"
    ) -> None:
        """Ask for the GM's consent to `subject` and `detail`. If either changes, it is a new ask."""
        ask = identify_ask(subject, detail)
        consent = self.campaign_rules.consents.get(ask)
        severity, outcome = CONSENT_OUTCOMES[consent]
        if consent is False:
            severity = refused
        problem = Problem(key, "", severity, f"{subject} {outcome}.", code=":".join(("consent", *blame)))
        problem = replace(problem, is_moot=consent is None and not self.campaign_rules.has_gm)
        self._record(replace(problem, blame=blame if problem.broken else (), ask=ask, subject=subject, detail=detail))

    def get_consent(self, subject: str, detail: str = "") -> bool | None:
        """Return the GM's answer to an ask, or None if there is none yet."""
        return self.campaign_rules.consents.get(identify_ask(subject, detail))

    def _record(self, problem: Problem) -> None:
        """File a problem under its question's step. A broken rule that the GM has waived becomes a notice."""
        key = self.key(problem.key)
        step = self.step_of.get(key, self.steps[-1])
        if problem.severity == "error" and not self.holds(problem.rule):
            message = f"{problem.message} Your GM has waived this rule."
            problem = replace(problem, severity="notice", message=message, todo=False, blame=())
        step.problems.append(replace(problem, key=key, step=step.key))

    def holds(self, rule: str) -> bool:
        """Tell whether a rule applies. It does not where the GM has waived it for this character."""
        return rule not in self.campaign_rules.waived

    def forbid(self, option: Option, rule: str, reason: str) -> None:
        if self.holds(rule):
            option.closed = reason
            option.rule = rule

    # Budgets

    def show(self, budget: Budget) -> Budget:
        budget.waived = not self.holds(budget.rule)
        if budget not in self.steps[-1].budgets:
            self.steps[-1].budgets.append(budget)
        return budget

    def charge(self, budget: Budget, key: str, amount: Amount) -> None:
        self.show(budget).charges[self.key(key)] = amount

    def settle(self, budget: Budget) -> None:
        """Judge a budget once every question has drawn on it. A problem goes to the last one that spent."""
        left = budget.left
        at = max(reversed(budget.charges), key=lambda key: budget.charges[key] > 0)
        if left < 0 < budget.spent:
            problem = Problem(at, "", "error", f"You have spent {budget.summary}.", "overspent", budget=budget)
            self._record(replace(problem, size=min(-left, budget.spent), rule=budget.rule))
        elif left > 0 and budget.exact:
            self.todo(at, f"{counted(left, budget.unit)} left to spend.", size=left, rule=budget.rule)


def identify_ask(subject: str, detail: str = "") -> str:
    """Return an ask's id. Stored consents are keyed by it, so it must be worked out the same way in every version."""
    return hashlib.blake2s(ascii((subject, detail)).encode(), digest_size=8).hexdigest()
