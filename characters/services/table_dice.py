"""Naming the dice of a game whose book gives none."""

from characters.common.errors import Refused
from characters.services.access import Access
from characters.services.saving import save_player_edit
from rulesets.core.dice import Dice, DiceError
from rulesets.core.rulings import ACTION_DICE, UNNAMED_DICE
from rulesets.core.words import list_choices


def may_name_table_dice(access: Access) -> bool:
    """Tell whether the user sets this ruling on the sheet. In a campaign the GM sets it with the other rules."""
    return access.is_owner and access.seat is None and ACTION_DICE.key in access.character.game.ruling


def name_table_dice(access: Access, dice: str) -> None:
    if not may_name_table_dice(access):
        raise Refused("The dice for this character are not yours to name.")
    try:
        named = str(Dice.read(dice))
    except DiceError as error:
        raise Refused(str(error)) from None
    if not ACTION_DICE.allows(named):
        usual = list_choices([str(each) for each in ACTION_DICE.options if each != UNNAMED_DICE])
        raise Refused(f"A table can name {usual}. Other dice stay in the box, and are rolled from there.")
    document = access.character.document.with_answers({f"rulings.{ACTION_DICE.key}": named})
    save_player_edit(
        access.character, document, by=access.user, label=ACTION_DICE.label, event=f"Named the dice: {named}"
    )
