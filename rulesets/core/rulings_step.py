"""The step that every game has: its rulings, and the faults of the file as a whole."""

from typing import Any

from rulesets.core import limits
from rulesets.core.build import Build
from rulesets.core.character import Adjustment
from rulesets.core.inventory import ask_about_items
from rulesets.core.library import Library
from rulesets.core.questions import Number, Option, Pick
from rulesets.core.rulings import Decision, Ruling
from rulesets.core.words import join_words, quoted, signed

RULINGS_STEP = "rulings"


def describe_adjustment(library: Library, adjustment: Adjustment) -> str:
    """Return the subject of the ask about an adjustment. Stored consents depend on this text: see `ask_gm`."""
    return f"The adjustment {adjustment.label} ({signed(adjustment.amount)} {library.label(adjustment.key)})"


def _ruling_question(ruling: Ruling, decision: Decision, locked: str) -> Number | Pick:
    common: dict[str, Any] = {"label": ruling.label, "help": ruling.why, "answer": decision, "locked": locked}
    key = f"rulings.{ruling.key}"
    if isinstance(ruling.options, range):
        return Number(key, least=ruling.options[0], most=ruling.options[-1], default=int(ruling.default), **common)
    stored = {str(option).lower(): option for option in ruling.options}
    options = [Option(name, ruling.named(option), chosen=option == decision) for name, option in stored.items()]
    return Pick(key, options=options, stored=stored, look="chips", **common)


def add_rulings_step(build: Build) -> None:
    """Add the step that every game has. Faults of the file as a whole are reported there too."""
    game = build.game
    character = build.character
    locked = "" if build.campaign_rules.rulings is None else "Your GM sets the rulings."
    help = f"Where the book is unclear, your table decides. {locked or 'The first option is the default.'}"
    step = build.step(RULINGS_STEP, "Rulings", help)
    for key, ruling in game.ruling.items():
        faulty = character.rulings.get(key) is not None and not ruling.allows(character.rulings[key])
        if faulty:
            message = f"The ruling {key} must be {ruling.allowed}, not {quoted(character.rulings[key])}."
            build.error(f"rulings.{key}", message, code="invalid-ruling", blame=(key,))
        if build.is_open or faulty:
            build.ask(_ruling_question(ruling, build.rulings[key], locked))
    if unknown := sorted(character.rulings.keys() - game.ruling.keys()):
        names = join_words(unknown, "or", show=quoted)
        message = f"{game.name} has no ruling {names}. It has {join_words(game.ruling)}."
        build.error("rulings", message, code="invalid-ruling", blame=tuple(unknown))
    for entry, fault in build.library.faults[: limits.LINES]:
        build.error("content", f"{entry.name}: {fault}", code="faulty-entry", blame=(entry.key,))
    for each in character.adjustments:
        if not build.library.is_among(each.key, game.adjustable):
            message = f"{each.label}: {quoted(each.key)} is not a value that can be adjusted."
            build.error("adjustments", message, code="unknown", blame=(each.key,))
        elif each.source == "custom":
            build.ask_gm("adjustments", describe_adjustment(build.library, each))
    ask_about_items(build)
    for what in build.campaign_rules.asks:
        build.ask_gm("campaign", what)
    if character.advances and not game.advance:
        build.error("advances", f"{game.name} has no advancement, so the file may hold no advances.", code="too-many")
    changed = sum(build.rulings[key] != ruling.default for key, ruling in game.ruling.items())
    step.summary = f"{changed} changed" if changed else "All default"
