"""Sample cards, such as a sample race. A card answers several other questions at once."""

from characters.common.errors import Refused
from characters.common.hashing import fingerprint
from characters.wizard.edit import OUT_OF_DATE, Edit
from rulesets.core.character import Answers, CharacterData
from rulesets.core.differences import format_answer
from rulesets.core.evaluation import evaluate
from rulesets.core.questions import Option, Shortcuts, Text
from rulesets.core.words import join_words


def mark_answers(question: Shortcuts, document: CharacterData) -> str:
    """Return the marks of the answers that the cards fill, one for each."""
    return " ".join(fingerprint(document.answer(key)) for key in _list_keys(question))


def use_card(edit: Edit) -> None:
    key, _, card_id = edit.argument.partition(" ")
    question = edit.get_question(key, Shortcuts)
    card = next((option for option in question.options if option.id == card_id), None)
    if card is None or card.closed:
        raise Refused(f"{card.closed}." if card else OUT_OF_DATE)
    saved = {each: edit.document.answer(each) for each in card.fills}
    wanted = card.fills if card.chosen else _recall_answers(edit, question, card)
    # Pressing the card that is chosen already only fills what is empty.
    answers = {
        each: new for each, new in wanted.items() if new != saved.get(each) and not (card.chosen and saved[each])
    }
    if not answers:
        return
    if warning := _find_warning(edit, question, card, answers):
        edit.ask_first(key, warning, f"Use {card.name}", edit.button)
        return
    edit.save_answers(answers, card.name)
    for left in question.options:
        if left.chosen and left is not card:
            edit.character.card_answers[f"{key} {left.id}"] = saved
            edit.character.save(update_fields=["card_answers"])


def _list_keys(question: Shortcuts) -> list[str]:
    return sorted({key for option in question.options for key in option.fills})


def _recall_answers(edit: Edit, question: Shortcuts, card: Option) -> Answers:
    """Return the answers that the player had when last on this card, if they still make it, or else the card's own."""
    if remembered := edit.character.card_answers.get(f"{question.key} {card.id}"):
        again = evaluate(edit.document.with_answers(remembered), edit.step).questions.get(question.key)
        if isinstance(again, Shortcuts) and any(each.chosen and each.id == card.id for each in again.options):
            return dict(remembered)
    return card.fills


def _find_warning(edit: Edit, question: Shortcuts, card: Option, answers: Answers) -> str:
    """Say what the card would replace that the player has not seen, or made themselves."""
    seen = dict(zip(_list_keys(question), str(edit.data.get(f"seen:{question.key}", "")).split(), strict=False))
    unseen = [
        key
        for key in answers
        if seen.get(key) not in (None, fingerprint(edit.document.answer(key)))
        and key not in edit.posted.answers
        and not edit.is_own_answer(key)
    ]
    if unseen:
        return f"{card.name} would replace what was saved meanwhile, perhaps in another tab: {_describe(edit, unseen)}."
    own = [key for key in answers if _is_players_own(edit, question, key)]
    return f"{card.name} would replace your own {_describe(edit, own)}." if own and not edit.confirmed else ""


def _is_players_own(edit: Edit, question: Shortcuts, key: str) -> bool:
    """Tell whether no card would bring an answer back. A name of the player's own always counts."""
    answer = edit.document.answer(key)
    if not answer or any(option.fills.get(key) == answer for option in question.options):
        return False
    return isinstance(edit.evaluation.questions.get(key), Text) or not any(each.chosen for each in question.options)


def _describe(edit: Edit, keys: list[str]) -> str:
    questions = [edit.evaluation.questions[key] for key in keys if key in edit.evaluation.questions]
    return join_words(f"{question.label} ({format_answer(question)})" for question in questions)
