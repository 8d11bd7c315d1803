"""One change to each kind of question in a step, posted as the wizard's script posts it."""

from characters.models import Character
from characters.services.steps import build_step_url
from rulesets.core import questions
from rulesets.core.evaluation import evaluate
from tests.bench.timing import Case
from tests.bench.visitor import LIVE


def changes_in(label, visitor, character, step):
    address, kinds = build_step_url(character, step), set()
    shown = visitor.get(address).forms[-1]["fields"]
    for question in evaluate(character.document, step).steps[step].questions:
        kind = type(question).__name__
        inputs = {name: v for name, v in shown.items() if name.removeprefix("seen:").split("/")[0] == question.key}
        if kind not in kinds and not question.locked and (change := _change(question, inputs)):
            kinds.add(kind)
            yield posting(f"{label}/{step}/{kind}", visitor, character, step, inputs | change)


def posting(label, visitor, character, step, fields):
    """Each call starts from the file as it is now, and must save a new revision."""
    stored, address, ready = Character.objects.filter(pk=character.pk), build_step_url(character, step), {}

    def before():
        stored.update(file=character.file)
        ready.update(fields=dict(fields), revision=stored.values_list("revision", flat=True).get())
        verb, _, key = fields.get("do", "").partition(" ")
        if verb == "reroll":
            ready["fields"]["do"] += f" {character.creation_rolls.filter(key=key).count()}"

    def after(reply):
        assert stored.values_list("revision", flat=True).get() == ready["revision"] + 1, f"{label} saved nothing"
        stored.update(file=character.file)

    return Case(label, lambda: visitor.post(address, ready["fields"], LIVE), before, after)


def _change(question, inputs):
    key = question.key
    others = (o for o in getattr(question, "options", ()) if not o.chosen and not question.refusal(o))
    match question:
        case questions.Text():
            return {key: "Changed for the benchmark"}
        case questions.Lines() if question.answer and not question.columns:
            return {key: ["Changed for the benchmark", *question.answer[1:]]}
        case questions.Switch():
            return {key: "" if question.answer else "on"}
        case questions.Number() if not question.budget or question.answer:
            return {key: int(inputs[key][0] or 0) + (-1 if question.budget else 1)}
        case questions.Pick() if other := next(others, None):
            return {key: other.id}
        case questions.Picks() if question.answer:
            return {key: question.answer[:-1]}
        case questions.Ranks() if held := next((o for o in question.options if o.rank > o.floor), None):
            return {f"{key}/{held.id}": held.rank - 1}
        case questions.Shortcuts() if other := next(others, None):
            return {"do": f"confirm use {key} {other.id}"}
        case questions.Place():
            return {"do": f"place {key} {min(question.answer, key=question.answer.get)} {max(question.scores)}"}
        case questions.DiceQuestion() if not question.once:
            return {"do": f"reroll {key}"}
    return None
