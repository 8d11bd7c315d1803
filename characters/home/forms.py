"""The forms that ask what kind of character to start with."""

from functools import cached_property
from typing import Any

from django import forms

from characters.models import Campaign, Character
from characters.services.campaign_policy import may_type_dice
from characters.services.dice import RANDOM
from characters.services.new_characters import ready_change
from characters.services.saving import Change
from characters.services.seats import starting_document
from rulesets.core.campaign_rules import NO_CAMPAIGN, CampaignRules
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.game import Game
from rulesets.core.generator import UnknownChoiceError, archetypes, at_level, fill, tier_answers, tiers
from rulesets.core.ready_made import ready_made

MOST_NPCS_AT_ONCE = 20


class NewCharacterForm(forms.Form):
    """`table` narrows what is on offer. Its methods take the new, unsaved character, with its seat if it has one."""

    def __init__(self, game: Game[Any], data: Any = None, table: CampaignRules = NO_CAMPAIGN) -> None:
        super().__init__(data)
        self.game, self._table = game, table
        if choices := [(each.id, each.name) for each in archetypes(game)]:
            self.fields["archetype"] = forms.ChoiceField(choices=[("", "Any"), *choices], required=False)
        least, most = table.start or (0, float("inf"))
        if offered := [tier for tier in tiers(game) if all(least <= n <= most for n in tier.fills.values())]:
            self.fields["tier"] = forms.ChoiceField(
                choices=[(tier.id, f"{tier.name} ({', '.join(tier.facts)})") for tier in offered],
                initial=next((tier.id for tier in offered if tier.chosen), None),
                required=False,
            )
        if game.levelled and game.start and not table.grants:
            self.fields["level"] = forms.IntegerField(
                min_value=game.start.least, initial=game.start.least, required=False
            )

    def clean_level(self) -> int | None:
        level: int | None = self.cleaned_data["level"]
        try:
            if level is not None:
                at_level(CharacterData.blank(self.game.id).with_rules(self._table), level)
        except UnknownChoiceError as error:
            raise forms.ValidationError(str(error)) from error
        return level

    def _opening(self, character: Character) -> CharacterData:
        document, wished = starting_document(character), self.cleaned_data
        if tier := wished.get("tier"):
            document = document.with_answers(tier_answers(self.game, tier))
        if level := wished.get("level"):
            document = at_level(document, level)
        return document

    def blank(self, character: Character) -> Change:
        return Change(self._opening(character), by=character.owner, event="Started")

    def random(self, character: Character) -> Change:
        document = fill(self._opening(character), RANDOM, archetype=self.cleaned_data.get("archetype") or None)
        return Change(document, by=character.owner, event="Generated", finish=evaluate(document).legal)


class StartForm(NewCharacterForm):
    def __init__(self, character: Character, data: Any = None) -> None:
        """`character` is the new one, unsaved."""
        super().__init__(character.game, data, character.campaign_rules)
        self.character = character
        self.fields["way"] = forms.RegexField(
            r"^(blank|random|ready [\w-]+)$",
            error_messages=dict.fromkeys(("required", "invalid"), "Choose a way to start."),
        )

    @cached_property
    def ready(self) -> dict[str, Change]:
        """The ready-made characters that break none of the table's rules."""
        may_bring_dice = may_type_dice(self.character.current_seat)
        offered = {slug: each for slug, each in ready_made(self.game).items() if may_bring_dice or not each.dice}
        changes = {slug: ready_change(self.character, each) for slug, each in offered.items()}
        return {slug: change for slug, change in changes.items() if not evaluate(change.document).broken}

    def clean_way(self) -> str:
        way: str = self.cleaned_data["way"]
        if way.startswith("ready ") and way.removeprefix("ready ") not in self.ready:
            raise forms.ValidationError("There is no such ready-made character.")
        return way

    def wishes(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "way"]

    def change(self) -> Change:
        way, _, slug = self.cleaned_data["way"].partition(" ")
        return self.ready[slug] if slug else (self.blank if way == "blank" else self.random)(self.character)


class NpcForm(NewCharacterForm):
    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(campaign.game, data, CampaignRules(rulings=campaign.rulings))
        count = forms.IntegerField(label="How many", min_value=1, max_value=MOST_NPCS_AT_ONCE, initial=5)
        self.fields = {"count": count, **self.fields}
