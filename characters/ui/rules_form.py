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
        bounds: dict[str, Any] = {"min_value": ruling.options[0], "max_value": ruling.options[-1]}
        return forms.IntegerField(label=ruling.label, help_text=ruling.why, initial=decision, **bounds)
    return _choice_field(ruling.label, dict(ruling.options), decision, ruling.why)


class RulesForm(forms.Form):
    """A form for a campaign's rules. Like a ModelForm, it puts valid values on `campaign` without saving them."""

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data)
        self.campaign = campaign
        game = campaign.game
        rulings = {
            f"ruling_{key}": _ruling_field(ruling, campaign.rulings.get(key, ruling.default))
            for key, ruling in game.ruling.items()
        }
        options = {True: "Allowed, each with your consent", False: "Not allowed"}
        custom = {"custom_entries": _choice_field("Players' custom entries", options, campaign.custom_entries)}
        rollers = {True: "The server, or real dice typed in", False: "Only the server"}
        rerolls = dict(Campaign.Rerolls.choices)
        help = "You see every roll made here. Unless rerolls are free, dice from before joining need your consent."
        dice = {
            "typed_dice": _choice_field("Who rolls", rollers, campaign.typed_dice),
            "rerolls": _choice_field("Rerolls", rerolls, campaign.rerolls, help),
        }
        verdicts = {False: "Stays approved", True: "Needs your approval"}
        help = "You see it under “What changed” either way. An ask always needs your answer."
        spending = _choice_field("Legal spending of your awards", verdicts, campaign.review_spending, help)
        parts: dict[str, Mapping[str, forms.Field]] = {
            "New characters": self._start_fields(),
            "Rulings and content": rulings | custom,
            "Dice": dice if game.creation_dice else {},
            "Approval": {"review_spending": spending},
        }
        self.parts = {title: list(fields) for title, fields in parts.items() if fields}
        for fields in parts.values():
            self.fields.update(fields)
        self.seen = fingerprint([field.initial for field in self.fields.values()])

    def _start_fields(self) -> dict[str, forms.Field]:
        campaign = self.campaign
        start = campaign.game.start
        if start is None:
            return {}
        bounds: dict[str, Any] = {"min_value": start.least, "max_value": start.most, "required": False}
        if campaign.game.levelled:
            help = (
                "Anybody below it is raised to it, but only drafts are lowered. Arriving above it needs your consent."
            )
            level = campaign.start_least or 1
            return {"start_least": forms.IntegerField(label="Starting level", help_text=help, initial=level, **bounds)}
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
        data = self.cleaned_data
        game = self.campaign.game
        least = data.get("start_least")
        most = data.get("start_most")
        if game.start and (least, most) != (None, None):
            least = game.start.least if least is None else least
            most = game.start.most if most is None else most
            if least > most:
                raise forms.ValidationError({"start_most": f"This is below the least, {least:,}."})
        rulings = {key: data[f"ruling_{key}"] for key in game.ruling}
        self.campaign.rulings = {key: value for key, value in rulings.items() if value != game.ruling[key].default}
        self.campaign.start_least = least
        self.campaign.start_most = most
        for name in data.keys() & {"custom_entries", "typed_dice", "rerolls", "review_spending"}:
            setattr(self.campaign, name, data[name])
        self._check_start()

    def _check_start(self) -> None:
        """Refuse a start that the rulings do not allow, since nobody could then make a legal character."""
        campaign = self.campaign
        start = campaign.game.start
        if start is None or campaign.start_least is None:
            return
        newcomer = raise_to_starting_level(CharacterData.blank(campaign.game_id), campaign)
        newcomer = newcomer.with_answers({start.key: campaign.start_least})
        for problem in evaluate(newcomer.with_rules(CampaignRules(rulings=campaign.rulings))).errors:
            if problem.broken:
                self.add_error("start_least", f"The rulings do not allow it. {problem.message}")
