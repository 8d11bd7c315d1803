"""What kind of character somebody wants to start with."""

from typing import Any

from django import forms

from characters.campaigns.binding import seat_of
from characters.campaigns.seating import opening_document
from characters.dice import CHANCE
from characters.models import Character, Throw
from characters.writing import Change
from rulesets.core.campaign_rules import NO_CAMPAIGN, CampaignRules
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.game import Game
from rulesets.core.generator import UnknownChoiceError, archetypes, at_level, fill, tier_answers, tiers


class WishForm(forms.Form):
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
                at_level(CharacterData.blank(self.game.id).under(self._table), level)
        except UnknownChoiceError as error:
            raise forms.ValidationError(str(error)) from error
        return level

    def _opening(self, character: Character) -> CharacterData:
        document, wished = opening_document(character), self.cleaned_data
        if tier := wished.get("tier"):
            document = document.with_answers(tier_answers(self.game, tier))
        if level := wished.get("level"):
            document = at_level(document, level)
        return document

    def blank(self, character: Character) -> Change:
        return Change(self._opening(character), by=character.owner, event="Started")

    def random(self, character: Character) -> Change:
        document = fill(self._opening(character), CHANCE, archetype=self.cleaned_data.get("archetype") or None)
        return Change(document, by=character.owner, event="Generated", finish=evaluate(document).legal)


def ready_change(character: Character, ready: CharacterData) -> Change:
    opening = opening_document(character)
    document = ready.with_advances(opening.advances).under(opening.campaign_rules) if seat_of(character) else ready
    finish = evaluate(document).legal
    return Change(document, by=character.owner, event="Taken ready-made", dice=Throw.Source.IMPORTED, finish=finish)
