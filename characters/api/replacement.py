"""Checks a whole file that is sent in place of a saved one."""

from characters.common.errors import Refused
from characters.services.access import Access
from characters.services.character_import import require_fixable
from rulesets.core.character import Adjustment, CharacterData
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate


def merge_replacement(access: Access, sent: CharacterData) -> CharacterData:
    """Return the data to save. A sender cannot vouch for sources, so entries and adjustments keep the known ones."""
    saved = access.character.document
    if sent.game != saved.game:
        raise Refused(f"This character is for {access.character.game.name}, and its game cannot change.")
    if lost := [name for name, faces in saved.dice.items() if faces and not sent.dice.get(name)]:
        raise Refused(f"dice.{lost[0]} is missing. Dice can be replaced, but never taken back.")
    if saved.campaign_rules.rulings is not None and sent.rulings != saved.rulings:
        raise Refused("Your GM sets the rulings. Send them as they are.")

    carried = {entry.key: entry for entry in saved.content}

    def restore_entry_source(entry: Entry) -> Entry:
        candidates = (
            carried.get(entry.key),
            saved.campaign_rules.entries.get(entry.kind, {}).get(entry.id),
        )
        return next((each for each in candidates if each and each.with_source(entry.source) == entry), entry)

    given = [each for each in saved.adjustments if each.source == "campaign"]

    def restore_adjustment_source(adjustment: Adjustment) -> Adjustment:
        claim = adjustment.model_copy(update={"source": "campaign"})
        return given.pop(given.index(claim)) if claim in given else adjustment

    content = [restore_entry_source(entry) for entry in sent.content]
    sent_keys = {entry.key for entry in content}
    # No file holds a Book entry, so one that the character has kept from before its replacement cannot be sent.
    content += [entry for key, entry in carried.items() if entry.source == "book" and key not in sent_keys]
    adjustments = [restore_adjustment_source(adjustment) for adjustment in sent.adjustments]
    document = sent.with_content(content).with_adjustments(adjustments).with_rules(saved.campaign_rules)
    require_fixable(document, known_faults=access.character.evaluation.errors)
    asked = evaluate(document).questions
    for name, faces in saved.dice.items():
        # Otherwise dice that may be rolled only once could be swapped while an earlier answer hides them.
        if f"dice.{name}" not in asked and sent.dice.get(name, []) != faces:
            raise Refused(f"dice.{name} cannot change while the rules do not ask for it.")
    return document
