"""How much of a shared budget one question may use."""

from rulesets.core.evaluation import Evaluation
from rulesets.core.generator.guide import Guide
from rulesets.core.questions import Choice, Number


def allowance(evaluation: Evaluation, question: Choice, guide: Guide) -> float:
    """What is left, less the shares of the questions that are still to have their turn."""
    budget = question.budget
    if budget is None:
        return float("inf")
    keys = [key for key in budget.charges if not isinstance(evaluation.questions.get(key), Number)]
    weights = {key: guide.shares.get(key.rpartition(".")[2], 1) for key in keys}
    place = keys.index(question.key)
    # An earlier question has had its turn, unless it is empty and the rules remark on that.
    remarked = {problem.key for problem in evaluation.problems}
    waiting = [key for key in keys[:place] if key in remarked and not budget.charges[key]] + keys[place + 1 :]
    each = float(budget.total) / sum(weights.values())
    return float(budget.left) - sum(max(0, weights[key] * each - float(budget.charges[key])) for key in waiting)
