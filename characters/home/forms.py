"""The forms that find a character, start one and rename one."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet

from characters.common.search import search_by_name
from characters.models import Campaign, Character
from characters.services.campaign_policy import may_type_dice
from characters.services.dice import RANDOM
from characters.services.new_characters import fit_ready_made, with_advances_of
from characters.services.seats import starting_document
from rulesets.core import limits
from rulesets.core.campaign_rules import NO_CAMPAIGN, CampaignRules
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.game import Game
from rulesets.core.generator import UnknownChoiceError, archetypes, at_level, fill, tier_answers, tiers
from rulesets.core.play.stat_blocks import get_fight_rules
from rulesets.core.ready_made import ready_made

MOST_NPCS_AT_ONCE = 20
NO_SEAT = "none"


class NewCharacterForm(forms.Form):
    """The options for a new character, as far as `rules` allow them."""

    def __init__(self, game: Game[Any], data: Any = None, rules: CampaignRules = NO_CAMPAIGN) -> None:
        super().__init__(data)
        self.game = game
        self._rules = rules
        if choices := [(each.id, each.name) for each in archetypes(game)]:
            self.fields["archetype"] = forms.ChoiceField(choices=[("", "Any archetype"), *choices], required=False)
        least, most = rules.start or (0, float("inf"))
        if offered := [tier for tier in tiers(game) if all(least <= n <= most for n in tier.fills.values())]:
            self.fields["tier"] = forms.ChoiceField(
                choices=[(tier.id, f"{tier.name} ({', '.join(tier.facts)})") for tier in offered],
                initial=next((tier.id for tier in offered if tier.chosen), offered[0].id),
                required=False,
            )
        if game.levelled and game.start and not rules.grants:
            self.fields["level"] = forms.IntegerField(
                min_value=game.start.least, initial=game.start.least, required=False
            )

    def clean_level(self) -> int | None:
        level: int | None = self.cleaned_data["level"]
        try:
            if level is not None:
                at_level(CharacterData.blank(self.game.id).with_rules(self._rules), level)
        except UnknownChoiceError as error:
            raise forms.ValidationError(str(error)) from error
        return level

    def build_document(self, character: Character, way: str) -> CharacterData:
        """Return the file of a new, blank or random character. This is slow, so call it before taking a lock."""
        document = starting_document(character)
        if tier := self.cleaned_data.get("tier"):
            document = document.with_answers(tier_answers(self.game, tier))
        if level := self.cleaned_data.get("level"):
            document = at_level(document, level)
        if way == "blank":
            return document
        return fill(document, RANDOM, archetype=self.cleaned_data.get("archetype") or None)


class StartForm(NewCharacterForm):
    """The ways to start `character`, which is new and unsaved."""

    def __init__(self, character: Character, data: Any = None) -> None:
        super().__init__(character.game, data, character.campaign_rules)
        self.character = character
        self.fields["way"] = forms.RegexField(
            r"^(blank|random|(ready|archetype) [\w-]+)$",
            error_messages=dict.fromkeys(("required", "invalid"), "Choose a way to start."),
        )

    @cached_property
    def _originals(self) -> Mapping[str, CharacterData]:
        return ready_made(self.game)

    @cached_property
    def ready_mades(self) -> dict[str, Evaluation]:
        """The ready-made characters that break none of the campaign's rules, by slug."""
        may_bring_dice = may_type_dice(self.character.current_seat)
        offered = {slug: each for slug, each in self._originals.items() if may_bring_dice or not each.dice}
        evaluations = {slug: evaluate(fit_ready_made(self.character, each)) for slug, each in offered.items()}
        return {slug: evaluation for slug, evaluation in evaluations.items() if not evaluation.broken}

    @property
    def start_field(self) -> forms.BoundField | None:
        """The choice of a level or a tier, if there is one to make."""
        return next((self[name] for name in ("level", "tier") if name in self.fields), None)

    def clean_way(self) -> str:
        way: str = self.cleaned_data["way"]
        kind, _, slug = way.partition(" ")
        if kind == "ready" and slug not in self.ready_mades:
            raise forms.ValidationError("There is no such ready-made character.")
        if kind == "archetype" and slug not in {each.id for each in archetypes(self.game)}:
            raise forms.ValidationError("There is no such archetype.")
        return way

    def clean(self) -> None:
        kind, _, slug = self.cleaned_data.get("way", "").partition(" ")
        if kind == "ready" and evaluate(self.build_ready_made(slug)).broken:
            sheet = self.ready_mades[slug].sheet
            raise forms.ValidationError(
                f"{sheet.name} ({sheet.tagline}) cannot start that low. Choose a higher start, or another way."
            )

    def is_raised(self, slug: str, document: CharacterData) -> bool:
        """Tell whether a ready-made character starts further on than it was built, and so has more to choose."""
        original = self._originals[slug]
        return len(document.advances) > len(original.advances) or document.choices != original.choices

    def build_ready_made(self, slug: str) -> CharacterData:
        """Return a ready-made file as its card shows it, or at the level or tier that the player changed to."""
        document = self.ready_mades[slug].character
        field = self.start_field
        if field is None or not self.cleaned_data.get(field.name) or field.name not in self.changed_data:
            return document
        if field.name == "tier":
            return document.with_answers(tier_answers(self.game, self.cleaned_data["tier"]))
        return with_advances_of(document, self.build_document(self.character, "blank"))


class NpcForm(NewCharacterForm):
    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(campaign.game, data, CampaignRules(rulings=campaign.rulings))
        count = forms.IntegerField(label="How many", min_value=1, max_value=MOST_NPCS_AT_ONCE, initial=5)
        self.fields = {"count": count, **self.fields}
        if "tier" in self.fields and (tier := get_fight_rules(campaign.game).npc_tier):
            self.fields["tier"].initial = tier
        if encounters := list(campaign.encounters.all()):
            choices = [("", "None: always on the GM's screen"), *((each.pk, each.name) for each in encounters)]
            self.fields["encounter"] = forms.ChoiceField(choices=choices, required=False)


class FinderForm(forms.Form):
    """The search, filters and order of My characters. A value that it does not offer is ignored."""

    q = forms.CharField(
        label="Search by name",
        required=False,
        widget=forms.SearchInput({"placeholder": "Search by name", "autocomplete": "off"}),
    )
    game = forms.ChoiceField(required=False)
    campaign = forms.ChoiceField(required=False)
    sort = forms.ChoiceField(
        label="Order", required=False, choices=[("", "Last changed"), ("name", "By name"), ("newest", "Newest first")]
    )

    def __init__(self, data: Any, own_games: Collection[Game[Any]], campaigns: Collection[Campaign]) -> None:
        super().__init__(data)
        self._offer("game", [("", "All games"), *((game.id, game.name) for game in own_games)])
        named = ((str(campaign.pk), campaign.name) for campaign in campaigns)
        self._offer("campaign", [("", "All campaigns"), *named, (NO_SEAT, "In no campaign")])
        self.full_clean()

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        """Give a filter its choices, or leave it out if it would have only one beside "all"."""
        if len(choices) > 2:
            self.fields[name] = forms.ChoiceField(choices=choices, required=False)
        else:
            del self.fields[name]

    @property
    def is_narrowed(self) -> bool:
        return any(self.cleaned_data.get(name) for name in ("q", "game", "campaign"))

    def find(self, characters: QuerySet[Character]) -> list[UUID]:
        """Return the keys of the characters that match, in the chosen order."""
        chosen = self.cleaned_data
        if game := chosen.get("game"):
            characters = characters.filter(game_id=game)
        if campaign := chosen.get("campaign"):
            characters = characters.filter(seat__campaign=None if campaign == NO_SEAT else campaign)
        characters = characters.order_by("-created_at" if chosen.get("sort") == "newest" else "-changed_at")
        return search_by_name(characters, "name", chosen.get("q", ""), sort=chosen.get("sort") == "name")


class RenameForm(forms.Form):
    name = forms.CharField(
        max_length=limits.LINE,
        error_messages={
            "required": "It cannot be empty.",
            "max_length": "It has %(show_value)d characters, and the limit is %(limit_value)d.",
        },
    )
