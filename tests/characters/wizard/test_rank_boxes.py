from characters.wizard.rank_boxes import describe_costs, list_boxes
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate


def boxes(game, step, key, name, **answers):
    question = evaluate(CharacterData.blank(game).with_answers(answers), step).questions[key]
    return list_boxes(question, next(option for option in question.options if option.id == name))


def test_a_box_has_the_price_from_the_rank_that_is_held():
    # The book's totals for levels 3 to 7 are 8, 14, 22, 32 and 44.
    shown = boxes("ail", "stats", "stats", "senses", stats={"senses": 3})
    assert [box.price for box in shown] == ["", "", "", "6 CP", "14 CP", "24 CP", "36 CP"]


def test_a_box_that_costs_too_much_says_so():
    # At 18 there are 18 XP, and ranks 1 to 3 of an Average skill cost 6, 9 and 12.
    shown = boxes("cradle", "skills", "skills", "perception", age=18)
    assert [box.refusal for box in shown[:3]] == ["", "", "Needs 9 XP more than you have"]


def test_the_boxes_end_at_what_the_budget_could_buy():
    assert [box.rank for box in boxes("psi-morphs", "groups", "master_ranks", "combat")] == [1, 2]


def test_the_boxes_follow_a_high_rank():
    shown = boxes("ail", "stats", "stats", "senses", stats={"senses": 9})
    assert [box.rank for box in shown] == [4, 5, 6, 7, 8, 9, 10]


def test_a_row_carries_the_cost_of_each_rank_in_reach():
    # The book's totals for levels 3 to 7 are 8, 14, 22, 32 and 44.
    question = evaluate(CharacterData.blank("ail").with_answers({"stats": {"senses": 4}}), "stats").questions["stats"]
    senses = next(option for option in question.options if option.id == "senses")
    assert describe_costs(question, senses, []).endswith(" 3:-6 5:8 6:18 7:30")
