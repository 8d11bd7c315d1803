"""Giving one of a character's entries another id, wherever its file names it."""

from collections.abc import Mapping
from typing import Any

from rulesets.core.character import CharacterData
from rulesets.core.entries import KEYED_FIELDS, Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.questions import Choice


def rename_entry(document: CharacterData, kind: str, old: str, new: str) -> CharacterData:
    evaluation = evaluate(document)
    keys = {f"{family}:{old}": f"{family}:{new}" for family, of in evaluation.game.families.items() if of == kind}
    answers: dict[str, Any] = {}
    for key, question in evaluation.questions.items():
        answer = saved = document.answer(key)
        if isinstance(question, Choice):
            ids = {
                option.id: option.id.removesuffix(old) + new
                for option in question.options
                if ((option.entry.kind, option.entry.id) == (kind, old) if option.entry else keys and option.id == old)
            }
            answer = _replace_ids(saved, keys | ids)
        # A keyterm or a placed bonus is kept under its entry's id.
        before, found, after = f"{key}.".rpartition(f".{old}.")
        if found and question.about and _offers_entry(evaluation.questions[question.about[0]], kind, old):
            answers |= {key: None, f"{before}.{new}.{after}".removesuffix("."): answer}
        elif answer != saved:
            answers[key] = answer

    def rename_mentions(entry: Entry) -> Entry:
        changes = {name: _replace_ids(getattr(entry, name), keys) for name in (*KEYED_FIELDS, "attack")}
        if entry.kind == kind:
            changes |= {name: new for name in ("id", "follows") if getattr(entry, name) == old}
            if entry.id == old:
                changes["replaces"] = ""  # Under another id it stands beside the Book entry.
        return entry.model_copy(update=changes)

    content = [rename_mentions(entry) for entry in document.content]
    adjustments = [each.model_copy(update={"key": _replace_ids(each.key, keys)}) for each in document.adjustments]
    plan = [{name: _replace_ids(answer, keys or {old: new}) for name, answer in part.items()} for part in document.plan]
    return document.with_answers(answers).with_content(content).with_adjustments(adjustments).with_plan(plan)


def _offers_entry(question: object, kind: str, entry_id: str) -> bool:
    options = question.options if isinstance(question, Choice) else ()
    return any(option.entry and (option.entry.kind, option.entry.id) == (kind, entry_id) for option in options)


def _replace_ids(answer: Any, names: Mapping[str, str]) -> Any:
    if isinstance(answer, dict):
        return {names.get(key, key): value for key, value in answer.items()}
    if isinstance(answer, list):
        return [_replace_ids(each, names) for each in answer]
    return names.get(answer, answer) if isinstance(answer, str) else answer
