"""The forms of the GM's screen and of the encounters, and the operation that each one calls."""

import re
from decimal import Decimal
from functools import partial
from typing import Any

from django import forms

from characters.common.errors import Refused
from characters.models import Campaign, Member, StatBlock
from characters.services import encounters, game_sessions, party_play, turn_order
from characters.ui.forms import MultilineField
from characters.ui.play_forms import ActionForm, Actions, DiceForm, KeyForm, SignedForm, make_id_field, make_money_field
from rulesets.core import limits
from rulesets.core.dice import SIGNS, Dice, DiceError
from rulesets.core.play.stat_blocks import (
    MOST_BLOCK_POOLS,
    MOST_BLOCK_ROLLS,
    MOST_COPIES,
    NOTES_LETTERS,
    BlockPool,
    BlockRoll,
    BlockStats,
    get_fight_rules,
)
from rulesets.core.rulings import ACTION_DICE, UNNAMED_DICE

LOOT_ROWS = 4
COMBATANT = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|block-[0-9]{1,18}(-[0-9]{1,2})?")
COUNTED_NAME = re.compile(r"(?P<name>.*\S)(\s+[xX]|\s*×)\s*(?P<count>[0-9]{1,6})")
BONUS = re.compile(r"[-+]?\s*[0-9]+")


def check_combatant(key: str) -> str:
    if not COMBATANT.fullmatch(key):
        raise forms.ValidationError("That is nobody on this screen.")
    return key


def make_line_field(label: str, *, required: bool = False) -> forms.CharField:
    return forms.CharField(label=label, max_length=limits.LINE, required=required)


class WhoForm(ActionForm):
    who = forms.CharField()

    def clean_who(self) -> str:
        return check_combatant(self.cleaned_data["who"])


class TurnForm(ActionForm):
    seen = forms.CharField(required=False)


class OwnedKeyForm(KeyForm):
    """A button that posts a combatant's key and, after a space, that of its pool, roll or condition."""

    def clean_key(self) -> tuple[str, str]:
        who, _, key = self.cleaned_data["key"].partition(" ")
        return check_combatant(who), key

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        who, key = data["key"]
        return data | {"who": who, "key": key}


class StepperForm(OwnedKeyForm, SignedForm):
    pass


class CardRollForm(OwnedKeyForm):
    extras = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    dice = forms.CharField(required=False)
    secret = forms.BooleanField(required=False)
    in_the_open = forms.BooleanField(required=False)

    def clean_extras(self) -> list[str]:
        return self.cleaned_data["extras"] or []


class RefundForm(OwnedKeyForm):
    event_id = make_id_field()


class TargetsForm(ActionForm):
    characters = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_characters(self) -> list[str]:
        return [check_combatant(key) for key in self.cleaned_data["characters"] or ()]

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        data["targets"] = data.pop("characters")
        return data


class PoolsForm(TargetsForm, SignedForm):
    key = forms.CharField(label="Pool", required=False, strip=False)


class HitForm(TargetsForm):
    event_id = make_id_field()


class ConditionForm(TargetsForm):
    name = forms.CharField(label="Condition")


class BatchForm(ActionForm):
    batch = forms.CharField(max_length=limits.LINE)


class LootForm(ActionForm):
    to = forms.UUIDField(required=False)
    money = make_money_field(required=False)
    label = make_line_field("Where from")

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        for row in range(LOOT_ROWS):
            self.fields[f"item{row}"] = make_line_field("Item")
            self.fields[f"detail{row}"] = make_line_field("Stat line")
            self.fields[f"count{row}"] = forms.IntegerField(
                label="How many", required=False, min_value=1, max_value=limits.AMOUNT
            )

    def clean(self) -> None:
        data = self.cleaned_data
        for row in range(LOOT_ROWS):
            if data.get(f"item{row}") == "" and (data.get(f"detail{row}") or data.get(f"count{row}")):
                self.add_error(f"item{row}", "Give it a name.")

    def get_arguments(self) -> dict[str, Any]:
        data = self.cleaned_data
        rows = [(data[f"item{row}"], data[f"detail{row}"], data[f"count{row}"] or 1) for row in range(LOOT_ROWS)]
        items = [row for row in rows if row[0]]
        return {"to": data["to"], "money": data["money"] or Decimal(0), "label": data["label"], "items": items}


class NotesForm(ActionForm):
    notes = MultilineField(label=game_sessions.NOTES["notes"])
    gm_notes = MultilineField(label=game_sessions.NOTES["gm_notes"])


class NameForm(ActionForm):
    name = make_line_field("Name", required=True)


class EncounterForm(ActionForm):
    encounter = make_id_field()


class EncounterNameForm(EncounterForm, NameForm):
    pass


class EncounterNpcForm(EncounterForm):
    npc = forms.UUIDField(label="NPC")


class BlockIdForm(ActionForm):
    block = make_id_field()


class CopyBlockForm(BlockIdForm, EncounterForm):
    pass


class BlockForm(ActionForm):
    """A stat block. Its pools and rolls are numbered rows of boxes, and an empty row is left out."""

    encounter = make_id_field(required=False)
    name = make_line_field("Name", required=True)
    count = forms.IntegerField(label="How many", required=False, min_value=1, max_value=MOST_COPIES)
    mook = forms.BooleanField(required=False)
    defence = make_line_field("Defence")
    initiative = forms.IntegerField(required=False, min_value=-limits.COUNT, max_value=limits.COUNT)
    notes = MultilineField(max_length=NOTES_LETTERS)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        for row in range(MOST_BLOCK_POOLS):
            self.fields[f"pool{row}"] = make_line_field("Pool")
            self.fields[f"size{row}"] = forms.IntegerField(
                label="Size", required=False, min_value=0, max_value=limits.AMOUNT
            )
        for row in range(MOST_BLOCK_ROLLS):
            self.fields[f"roll{row}"] = make_line_field("Roll")
            self.fields[f"dice{row}"] = make_line_field("Dice")
            self.fields[f"damage{row}"] = make_line_field("Damage")

    def clean(self) -> None:
        """Read "Guard x5" as five guards."""
        if counted := COUNTED_NAME.fullmatch(self.cleaned_data.get("name", "")):
            if not 1 <= int(counted["count"]) <= MOST_COPIES:
                raise forms.ValidationError(f"A stat block stands for 1 to {MOST_COPIES} NPCs.")
            self.cleaned_data |= {"name": counted["name"], "count": int(counted["count"])}

    def get_arguments(self) -> dict[str, Any]:
        return {"form": self, "encounter": self.cleaned_data["encounter"]}

    def build_stats(self, campaign: Campaign) -> BlockStats:
        data = self.cleaned_data
        return BlockStats(
            name=data["name"],
            count=data["count"] or 1,
            mook=data["mook"] and get_fight_rules(campaign.game).mooks,
            pools=self._read_pools(campaign),
            defence=data["defence"],
            initiative=data["initiative"] or 0,
            rolls=self._read_rolls(campaign),
            notes=data["notes"],
        )

    def _read_pools(self, campaign: Campaign) -> list[BlockPool]:
        rules = get_fight_rules(campaign.game)
        pools: dict[str, BlockPool] = {}
        for row in range(MOST_BLOCK_POOLS):
            name = self.cleaned_data[f"pool{row}"]
            size = self.cleaned_data[f"size{row}"] or 0
            if not row:
                name = name or rules.name_wounds(size)
            if size and not name:
                raise Refused(f"Give the pool of {size} a name.")
            if name.casefold() in pools:
                raise Refused(f"There are two pools called {name}.")
            if name:
                pools[name.casefold()] = BlockPool(name=name, size=size)
        return list(pools.values())

    def _read_rolls(self, campaign: Campaign) -> list[BlockRoll]:
        rolls = []
        for row in range(MOST_BLOCK_ROLLS):
            name, dice, damage = (self.cleaned_data[f"{part}{row}"] for part in ("roll", "dice", "damage"))
            if not (dice or damage):
                if name:
                    raise Refused(f"{name}: give it dice or damage.")
                continue
            name = name or "Attack"
            if BONUS.fullmatch(bonus := dice.translate(SIGNS)):
                if not (usual := find_usual_dice(campaign)):
                    raise Refused(f"{name}: this table has not named its dice, so type them too, such as 2d6+3.")
                dice = usual + (bonus if bonus[0] in "+-" else f"+{bonus}")
            try:
                dice, damage = (text and str(Dice.read(text)) for text in (dice, damage))
            except DiceError as error:
                raise Refused(f"{name}: {error}") from None
            if max(len(dice), len(damage)) > limits.LINE:
                raise Refused(f"{name}: written out, dice have at most {limits.LINE} characters.")
            rolls.append(BlockRoll(name=name, dice=dice, damage=damage))
        return rolls

    @staticmethod
    def describe(stats: BlockStats, campaign: Campaign) -> dict[str, Any]:
        """Return what the boxes hold for a saved stat block."""
        values = stats.model_dump(exclude={"pools", "rolls"}, exclude_defaults=True)
        for row, pool in enumerate(stats.pools):
            values |= {f"pool{row}": pool.name, f"size{row}": pool.size or ""}
        if stats.pools[0].name == get_fight_rules(campaign.game).name_wounds(stats.pools[0].size):
            del values["pool0"]
        for row, roll in enumerate(stats.rolls):
            values |= {f"roll{row}": roll.name, f"dice{row}": roll.dice, f"damage{row}": roll.damage}
        return values


def find_usual_dice(campaign: Campaign) -> str:
    """Return the dice that a bare bonus is added to: the game's, or those that the table has named."""
    named = campaign.rulings.get(ACTION_DICE.key, UNNAMED_DICE)
    return str(get_fight_rules(campaign.game).dice or ("" if named == UNNAMED_DICE else named))


def describe_block_form(campaign: Campaign) -> dict[str, Any]:
    """Return what the boxes of a stat block need in order to be drawn."""
    return {
        "rules": get_fight_rules(campaign.game),
        "dice": find_usual_dice(campaign),
        "pools": MOST_BLOCK_POOLS,
        "rolls": MOST_BLOCK_ROLLS,
        "copies": MOST_COPIES,
    }


def _add_block(gm: Member, form: BlockForm, encounter: int | None) -> StatBlock:
    return encounters.add_block(gm, form.build_stats(gm.campaign), encounter)


SCREEN_ACTIONS: Actions = {
    "pools": (PoolsForm, party_play.change_pools),
    "pool": (StepperForm, party_play.change_pool),
    "hit": (HitForm, party_play.apply_damage),
    "refund": (RefundForm, party_play.take_refund),
    "condition": (ConditionForm, party_play.add_condition),
    "remove_condition": (OwnedKeyForm, party_play.remove_condition),
    "card_roll": (CardRollForm, party_play.roll_for),
    "roll": (DiceForm, party_play.roll),
    "reset": (KeyForm, party_play.reset),
    "loot": (LootForm, party_play.give_loot),
    "undo": (BatchForm, party_play.undo),
    "start_fight": (ActionForm, turn_order.start_fight),
    "end_fight": (ActionForm, turn_order.end_fight),
    "next_turn": (TurnForm, partial(turn_order.pass_turn, step=1)),
    "previous_turn": (TurnForm, partial(turn_order.pass_turn, step=-1)),
    "give_turn": (WhoForm, turn_order.give_turn),
    "earlier": (WhoForm, partial(turn_order.move_in_order, step=-1)),
    "later": (WhoForm, partial(turn_order.move_in_order, step=1)),
    "join_order": (WhoForm, turn_order.join_order),
    "leave_order": (WhoForm, turn_order.drop_from_order),
    "bring": (EncounterForm, encounters.bring_encounter),
    "bring_fresh": (EncounterForm, partial(encounters.bring_encounter, fresh=True)),
    "clear": (EncounterForm, encounters.clear_encounter),
    "block": (BlockForm, _add_block),
    "start_session": (ActionForm, game_sessions.start_session),
    "resume_session": (ActionForm, game_sessions.resume_session),
    "end_session": (NotesForm, game_sessions.end_session),
    "notes": (NotesForm, game_sessions.add_notes),
}

ENCOUNTER_ACTIONS: Actions = {
    "create": (NameForm, encounters.create_encounter),
    "rename": (EncounterNameForm, encounters.rename_encounter),
    "copy": (EncounterForm, encounters.copy_encounter),
    "delete": (EncounterForm, encounters.delete_encounter),
    "clear": (EncounterForm, encounters.clear_encounter),
    "add_npc": (EncounterNpcForm, lambda gm, encounter, npc: encounters.add_npcs(gm, encounter, [npc])),
    "remove_npc": (EncounterNpcForm, encounters.remove_npc),
    "copy_block": (CopyBlockForm, encounters.copy_block),
    "delete_block": (BlockIdForm, encounters.delete_block),
}
