"""The form for a campaign's rules. An imported campaign's rules pass through it too."""

from collections.abc import Mapping
from typing import Any

from django import forms

from characters.common.hashing import fingerprint
from characters.models import Campaign
from characters.services.campaign_policy import raise_to_starting_level
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.rulings import Ruling


def _choice_field(label: str, options: dict[Any, str], initial: Any, help: str = "") -> forms.TypedChoiceField:
    by_text = {str(option): option for option in options}
    return forms.TypedChoiceField(
        label=label,
        help_text=help,
        choices=[(str(option), name) for option, name in options.items()],
        coerce=by_text.__getitem__,
        initial=str(initial),
        widget=forms.RadioSelect,
    )


def _ruling_field(ruling: Ruling, decision: Any) -> forms.Field:
    if isinstance(ruling.options, range):
        least, most = ruling.options[0], ruling.options[-1]
        return forms.IntegerField(
            label=ruling.label, help_text=ruling.why, min_value=least, max_value=most, initial=decision
        )
    return _choice_field(ruling.label, dict(ruling.options), decision, ruling.why)


class RulesForm(forms.Form):
    """Once valid, it has made its changes to `campaign`, unsaved."""

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data)
        self.campaign, game = campaign, campaign.game
        rulings = {
            f"ruling_{key}": _ruling_field(ruling, campaign.rulings.get(key, ruling.default))
            for key, ruling in game.ruling.items()
        }
        options = {True: "Allowed, each with your consent", False: "Not allowed"}
        custom = {"custom_entries": _choice_field("Players' custom entries", options, campaign.custom_entries)}
        dice = {
            "typed_dice": _choice_field(
                "Who rolls", {True: "The server, or real dice typed in", False: "Only the server"}, campaign.typed_dice
            ),
            "rerolls": _choice_field(
                "Rerolls", dict(Campaign.Rerolls.choices), campaign.rerolls, "You see every roll either way."
            ),
        }
        parts: dict[str, Mapping[str, forms.Field]] = {
            "New characters": self._start_fields(),
            "Rulings and content": rulings | custom,
            "Dice": dice,
        }
        self.parts = {title: list(fields) for title, fields in parts.items() if fields}
        for fields in parts.values():
            self.fields.update(fields)
        self.seen = fingerprint([field.initial for field in self.fields.values()])
        """Tells whether the saved rules are still those that a page showed."""

    def _start_fields(self) -> dict[str, forms.Field]:
        campaign, start = self.campaign, self.campaign.game.start
        if start is None:
            return {}
        bounds: dict[str, Any] = {"min_value": start.least, "max_value": start.most, "required": False}
        if campaign.game.levelled:
            help = "Anybody below it is raised to it. A character that arrives above it needs your consent."
            return {
                "start_least": forms.IntegerField(
                    label="Starting level", help_text=help, initial=campaign.start_least or 1, **bounds
                )
            }
        most = None if campaign.start_most == start.most else campaign.start_most
        help = "Give the same number twice to fix it. Leave both empty to let players choose."
        return {
            "start_least": forms.IntegerField(label=f"{start.label}, at least", initial=campaign.start_least, **bounds),
            "start_most": forms.IntegerField(label=f"{start.label}, at most", help_text=help, initial=most, **bounds),
        }

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in self.parts.items()]

    def clean(self) -> None:
        if self.errors:
            return
        data, game = self.cleaned_data, self.campaign.game
        decisions = {key: data[f"ruling_{key}"] for key in game.ruling}
        changes = {name: data[name] for name in ("custom_entries", "typed_dice", "rerolls")}
        changes["rulings"] = {key: value for key, value in decisions.items() if value != game.ruling[key].default}
        least, most = data.get("start_least"), data.get("start_most")
        if game.start and (least, most) != (None, None):
            least, most = game.start.least if least is None else least, game.start.most if most is None else most
            if least > most:
                raise forms.ValidationError({"start_most": f"This is below the least, {least:,}."})
        vars(self.campaign).update(changes, start_least=least, start_most=most)
        self._check_start()

    def _check_start(self) -> None:
        """The start must be one that the rulings allow, or nobody could make a legal character."""
        campaign, start = self.campaign, self.campaign.game.start
        if start is None or campaign.start_least is None:
            return
        newcomer = raise_to_starting_level(CharacterData.blank(campaign.game_id), campaign).with_answers(
            {start.key: campaign.start_least}
        )
        for problem in evaluate(newcomer.with_rules(CampaignRules(rulings=campaign.rulings))).errors:
            if problem.broken:
                self.add_error("start_least", f"The rulings do not allow it. {problem.message}")
