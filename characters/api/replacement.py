"""A whole file sent in place of a saved one. The sender cannot vouch for it, so what is known stays as it was."""

from characters.common.errors import Refused
from characters.services.access import Access
from characters.services.character_import import require_fixable
from rulesets.core.character import Adjustment, CharacterData
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate


def rewritten(access: Access, sent: CharacterData) -> CharacterData:
    saved = access.character.document
    if sent.game != saved.game:
        raise Refused(f"This character is for {access.character.game.name}, and its game cannot change.")
    if lost := [name for name, faces in saved.dice.items() if faces and not sent.dice.get(name)]:
        raise Refused(f"dice.{lost[0]} is missing. Dice can be replaced, but never taken back.")
    if saved.campaign_rules.rulings is not None and sent.rulings != saved.rulings:
        raise Refused("Your GM sets the rulings. Send them as they are.")

    carried = {(entry.kind, entry.id): entry for entry in saved.content}

    def known(entry: Entry) -> Entry:
        candidates = (
            carried.get((entry.kind, entry.id)),
            saved.campaign_rules.entries.get(entry.kind, {}).get(entry.id),
        )
        return next((each for each in candidates if each and _unsourced(each) == _unsourced(entry)), entry)

    given = [each for each in saved.adjustments if each.source == "campaign"]

    def as_given(adjustment: Adjustment) -> Adjustment:
        claim = adjustment.model_copy(update={"source": "campaign"})
        return given.pop(given.index(claim)) if claim in given else adjustment

    content, adjustments = list(map(known, sent.content)), list(map(as_given, sent.adjustments))
    document = sent.with_content(content).with_adjustments(adjustments).with_rules(saved.campaign_rules)
    require_fixable(document, had={problem.message for problem in access.character.evaluation.errors})
    asked = evaluate(document).questions
    for name, faces in saved.dice.items():
        # Or dice that may be rolled only once could be swapped while an earlier answer hides them.
        if f"dice.{name}" not in asked and sent.dice.get(name, []) != faces:
            raise Refused(f"dice.{name} cannot change while the rules do not ask for it.")
    return document


def _unsourced(entry: Entry) -> Entry:
    return entry.model_copy(update={"source": "custom"})
