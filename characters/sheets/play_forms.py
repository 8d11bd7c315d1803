"""The forms of a character's sheet, and the operation that each one calls."""

from functools import partial
from typing import Any

from django import forms

from characters.services import play, play_undo, trade
from characters.services.table_dice import name_table_dice
from characters.ui.play_forms import (
    ActionForm,
    Actions,
    CountForm,
    DiceForm,
    KeyForm,
    SignedForm,
    make_id_field,
    make_money_field,
)


class PoolChangeForm(CountForm):
    def get_arguments(self) -> dict[str, Any]:
        # Each pool has its own buttons here, so the player has chosen which one takes it.
        return super().get_arguments() | {"direct": True}


class PoolForm(ActionForm):
    name = forms.CharField()
    size = forms.IntegerField()


class RollForm(DiceForm):
    key = forms.CharField(required=False, strip=False)
    extras = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_extras(self) -> list[str]:
        return [extra for extra in self.cleaned_data["extras"] or () if extra]


class TableDiceForm(ActionForm):
    dice = forms.CharField()


class UseForm(KeyForm):
    pool = forms.CharField(required=False)
    faces = forms.CharField(required=False)


class UndoForm(ActionForm):
    event_id = make_id_field()


class ChanceForm(UndoForm, KeyForm):
    faces = forms.CharField(required=False)


class MoneyForm(SignedForm):
    amount = make_money_field()
    label = forms.CharField(label="What for")


class MoneyGiftForm(ActionForm):
    amount = make_money_field()
    to = forms.UUIDField(label="To")


class ItemsForm(ActionForm):
    count = forms.IntegerField(label="How many", required=False)

    def clean_count(self) -> int:
        count: int | None = self.cleaned_data["count"]
        return 1 if count is None else count


class HeldItemsForm(KeyForm, ItemsForm):
    pass


class SaleForm(HeldItemsForm):
    price = make_money_field(required=False)


class ItemGiftForm(HeldItemsForm):
    to = forms.UUIDField(label="To")


class GainForm(ItemsForm):
    """Items that are bought or found. A purchase without a price is at the list's."""

    buy = forms.BooleanField(required=False)
    price = make_money_field(required=False)
    worn = forms.BooleanField(required=False)

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        price = data.pop("price")
        data["pay"] = data.pop("buy") and (True if price is None else price)
        return data


class ListedItemForm(GainForm):
    entry = forms.CharField(label="Item", error_messages={"required": "Choose one from the list."})


class CustomItemForm(GainForm):
    name = forms.CharField()
    detail = forms.CharField(label="Stat line", required=False)
    text = forms.CharField(label="Description", required=False)
    attack = forms.CharField(required=False)
    uses = forms.IntegerField(required=False)
    armor = forms.BooleanField(required=False)
    bonus = forms.IntegerField(required=False)
    bonus_to = forms.CharField(required=False)

    def clean(self) -> None:
        if bool(self.cleaned_data.get("bonus")) != bool(self.cleaned_data.get("bonus_to")):
            self.add_error("bonus", "Give both its size and what it adds to, or neither.")

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        bonuses = {data.pop("bonus_to"): data.pop("bonus")}
        return data | {"bonuses": bonuses, "uses": data["uses"] or 0}


SHEET_ACTIONS: Actions = {
    "pool": (PoolChangeForm, play.change_pool),
    "add_pool": (PoolForm, play.add_pool),
    "remove_pool": (KeyForm, play.remove_pool),
    "move": (KeyForm, play.make_move),
    "reset": (KeyForm, play.reset),
    "use": (UseForm, play.use),
    "roll": (RollForm, play.roll),
    "chance": (ChanceForm, play.take_chance),
    "table_dice": (TableDiceForm, name_table_dice),
    "money": (MoneyForm, trade.change_money),
    "give_money": (MoneyGiftForm, trade.give_money),
    "add_listed": (ListedItemForm, trade.add_item),
    "add_item": (CustomItemForm, trade.add_item),
    "wear": (KeyForm, partial(trade.wear_item, worn=True)),
    "take_off": (KeyForm, partial(trade.wear_item, worn=False)),
    "sell": (SaleForm, trade.sell_item),
    "drop": (HeldItemsForm, trade.lose_item),
    "use_up": (HeldItemsForm, partial(trade.lose_item, used_up=True)),
    "give_item": (ItemGiftForm, trade.give_item),
    "renew": (KeyForm, trade.renew_item),
    "undo": (UndoForm, play_undo.undo),
}
