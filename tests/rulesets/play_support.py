"""A character at the table, without a database."""

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.play import outcomes, trade
from rulesets.core.play.kit import Kit
from rulesets.core.play.state import PlayState
from tests.support import case


class Loaded:
    """Dice that show these faces."""

    def __init__(self, *faces):
        self.faces = list(faces)

    def randint(self, least, most):
        assert least <= self.faces[0] <= most
        return self.faces.pop(0)


class Sitting:
    def __init__(self, game, name=0, answers=None):
        self.state = PlayState()
        self.become(game, name, answers)

    def become(self, game, name=0, answers=None):
        self.evaluation = evaluate(from_json(case(game, name)).with_answers(answers or {}))

    @property
    def kit(self):
        return Kit(self.evaluation, self.state)

    def do(self, act, *arguments, **options):
        outcome = act(self.kit, *arguments, **options)
        self.apply(outcome.effect)
        return outcome

    def apply(self, effect):
        self.state = self.state.after(effect)
        character = self.evaluation.character
        self.evaluation = evaluate(character.with_belongings(effect.apply_to(character.belongings)))

    def find(self, name, detail="", count=1, *, pay=False, worn=False, **figures):
        entry = trade.make_entry(self.kit, name, detail, **figures)
        return self.do(trade.gain_item, entry, count, pay=pay, worn=worn)

    def key_of(self, name):
        return next(key for key, each in self.evaluation.holdings.items() if each.name == name)

    def terms(self, key):
        return [(term.label, term.amount) for term in self.evaluation.values[key].terms]

    def change(self, key, amount, **options):
        return self.do(outcomes.change_pool, key, amount, **options)

    def roll(self, key, *faces, extras=(), dice=""):
        loaded = Loaded(*faces)
        result = self.do(outcomes.roll, loaded, key, extras, dice).result
        assert not loaded.faces
        return result

    def chance(self, result, key, *faces):
        return self.do(outcomes.take_chance, Loaded(*faces), result, key).result

    @property
    def pools(self):
        return {key: pool.current for key, pool in self.kit.pools.items()}

    @property
    def alerts(self):
        return [alert.title for alert in self.kit.alerts]
