"""What the templates in templates/wizard/ need to draw each question. No rule is worked out here."""

from characters.wizard.controls.base import Control
from characters.wizard.controls.dice import DiceControl, PlaceControl
from characters.wizard.controls.inputs import LinesControl, LockedControl, NumberControl
from characters.wizard.controls.lists import ListControl
from rulesets.core.questions import Dice, Lines, Number, Pick, Picks, Place, Question, Ranks, Shortcuts

__all__ = ["Control", "control_type"]

CONTROLS: dict[type[Question], type[Control]] = {
    Lines: LinesControl,
    Number: NumberControl,
    Pick: ListControl,
    Picks: ListControl,
    Ranks: ListControl,
    Shortcuts: ListControl,
    Dice: DiceControl,
    Place: PlaceControl,
}


def control_type(question: Question) -> type[Control]:
    return LockedControl if question.locked else CONTROLS.get(type(question), Control)
