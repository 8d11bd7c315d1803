"""Short ways to vary a character and read its verdict."""

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.questions import Choice, DiceQuestion, Number, Pick, Picks, Ranks

UNREADABLE = (True, -1, 10**400, 1.5, "x", "x" * 300, [None], ["x"], [{}], {"x": 1}, {"x": {}})


def varied(document, *, rulings=None, dice=None, content=(), advances=None, **choices):
    """A copy with some answers replaced. None takes one away."""

    def merged(section, changes):
        both = document.get(section, {}) | (changes or {})
        return {key: answer for key, answer in both.items() if answer is not None}

    return document | {
        "rulings": merged("rulings", rulings),
        "dice": merged("dice", dice),
        "content": [*document.get("content", ()), *content],
        "choices": merged("choices", choices),
        "advances": document.get("advances", []) if advances is None else advances,
    }


def judge(document, *, opened=None, **changes):
    return evaluate(from_json(varied(document, **changes)), opened)


def spoiled(character, chance):
    """One answer changed at random, as a player might, or as a hand-written file might."""
    step = chance.choice([step for step in evaluate(character).steps.values() if step.questions])
    questions = [q for q in evaluate(character, step.key).steps[step.key].questions if not isinstance(q, DiceQuestion)]
    if not questions:
        return character
    question = chance.choice([q for q in questions if isinstance(q, Choice)] or questions)
    answer = chance.choice(UNREADABLE)
    if isinstance(question, Choice) and question.options and chance.random() < 0.8:
        option = chance.choice(question.options)
        if isinstance(question, Ranks):
            rank = max(0, option.rank + chance.choice((-3, -1, 1, 2, 5, 99)))
            answer = question.store(question.ranks | {option.id: rank})
        elif isinstance(question, Picks):
            answer = [*question.answer[chance.randint(0, 1) :], option.id]
        elif isinstance(question, Pick | Number):
            answer = option.id if isinstance(question, Pick) else int(option.id)
    return character.with_answers({question.key: answer})


def entry(kind, id, **fields):
    return {"kind": kind, "id": id, "name": id.title(), **fields}


def numbers(evaluation, *keys):
    """None stands for a value that the character does not have."""
    values = evaluation.as_json()["values"]
    return tuple(values.get(key) for key in keys)


def _at(evaluation, severity):
    return {problem["at"] for problem in evaluation.as_json()["problems"] if problem["severity"] == severity}


def errors(evaluation):
    return _at(evaluation, "error")


def asks(evaluation):
    return _at(evaluation, "ask")


def notices(evaluation):
    return _at(evaluation, "notice")


def said(evaluation):
    return " ".join(problem.message for problem in evaluation.problems)


def printed(evaluation):
    """All the words on the sheet."""
    sheet = evaluation.sheet
    lines = [line for section in sheet.sections for line in section.lines]
    return " ".join([sheet.tagline, *(f"{line.name} {line.shown} {line.note} {line.text}" for line in lines)])


def book(game, kind):
    return {id: each for id, each in game.shipped[kind].items() if each.source == "book"}
