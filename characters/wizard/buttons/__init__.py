"""A button posts `do="<verb> <argument>"`. Its function changes the `Edit`, or raises `Refused`."""

from collections.abc import Callable

from characters.wizard.buttons import cap, dice, entries, helping, leaving
from characters.wizard.edit import Edit

BUTTONS: dict[str, Callable[[Edit], None]] = {
    "roll": dice.roll,
    "reroll": dice.reroll,
    "ask-reroll": dice.ask_reroll,
    "place": dice.place,
    "use": helping.use,
    "fix": helping.fix,
    "lower-level": cap.lower_level,
    "raise-cap": cap.raise_cap,
    "fill": helping.fill_in,
    "undo": helping.take_back,
    "entry-open": entries.begin,
    "entry-close": entries.cancel,
    "entry-save": entries.save,
    "entry-delete": entries.delete,
    "go": leaving.go,
    "finish": leaving.finish,
}

REPEATABLE = {"go", "entry-open"}
"""These change no answer, and a resent request needs their outcome again."""
