import re
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from characters.models import Character
from characters.wizard.buttons import BUTTONS
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from tests.characters.support import GAMES, Tab, fresh, make, url
from tests.support import case

STEPS = [(game, step) for game in GAMES for step in [*evaluate(from_json(case(game))).steps, "review"]]
ODD = ["", " ", "0", "1", "7", "-1", "999", "1000000", "1.5", "1e9", "9" * 5000, "NaN", "\x00", "²", "٣", "on", "{}"]
JUNK = st.sampled_from(ODD) | st.text(max_size=8)


@pytest.mark.parametrize(
    ("game", "step", "fields", "cause"),
    [
        ("cradle", "age", {"age": "old"}, "Age must be a whole number"),
        ("cradle", "concept", {"name": "x" * 201}, "Name has 201 characters, and the limit is 200"),
        ("cradle", "concept", {"name": "a\x00"}, "Name contains an invisible null"),
        ("cradle", "concept", {"body": "ghost"}, "is not one of the choices"),
        ("cradle", "gear", {"gear/medkit": "-1"}, "Medkit must be a whole number from 0"),
        ("cradle", "gear", {"do": "explode"}, "no button called"),
        ("cradle", "gear", {"do": "go nowhere"}, "out of date"),
        ("psi-morphs", "attributes", {"attributes/agility": "0"}, "Agility must be a whole number from 1"),
        ("ail", "details", {"features": [str(n) for n in range(51)]}, "at most 50 rows"),
    ],
)
def test_a_malformed_form_names_its_fault_and_saves_nothing(player, user, game, step, fields, cause):
    tab = Tab(player, make(user, game), step).post(fields)
    assert cause in tab.text
    assert (tab.status, tab.character.revision) == (400, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "step"), STEPS)
def test_no_form_breaks_a_step_or_harms_saved_work(player, user, game, step):
    character = make(user, game)
    row = Character.objects.values().get()
    tab = Tab(player, character, step)
    if opener := next((do for do in tab.buttons if do.startswith("entry-open")), None):
        tab.press(opener)
    asked = [question.key for question in tab.response.context["page"].step.questions]
    names = st.sampled_from(sorted({*asked, *tab.fields} - {"csrfmiddlewaretoken"}))
    words = JUNK | st.sampled_from(sorted({word for do in tab.buttons for word in do.split()}))
    verbs = st.sampled_from([*BUTTONS, "keep", "drop", ""])
    buttons = st.sampled_from(tab.buttons) | st.builds(lambda *parts: " ".join(parts).strip(), verbs, words, words)
    values = words | st.sampled_from([value for each in tab.fields.values() for value in each if len(value) < 40])

    @settings(max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.dictionaries(names, st.lists(values, max_size=2), max_size=4), st.just("") | buttons, st.booleans())
    def post(fields, do, whole_form):
        character.creation_rolls.filter(revision__gt=1).delete()
        Character.objects.update(**row)
        body = urlencode((tab.fields if whole_form else {}) | fields | {"do": do}, doseq=True)
        answer = player.post(tab.path, body, "application/x-www-form-urlencoded", headers={"HX-Request": "true"})

        assert answer.status_code in (200, 400)
        after = fresh(character)
        assert player.get(url("sheet", after)).status_code == 200
        assert after.finished_at is None or after.evaluation.legal
        if not do:
            touched = {name.removeprefix("seen:").partition("/")[0] for name in fields}
            refused = set(re.findall(r'data-question="([^"]+)" data-refused', answer.text))
            spared = character.evaluation.questions.keys() - (touched - refused)
            if not any(key.startswith("dice.") for key in touched - refused):
                assert [key for key in spared if after.document.answer(key) != character.document.answer(key)] == []

    post()


@pytest.mark.parametrize("fields", [{"tab": "\x00"}, {"editor": "gear gear \x00"}])
def test_a_null_character_beside_an_answer_does_not_stop_its_save(player, user, fields):
    assert Tab(player, make(user, "cradle"), "gear").post({"gear/medkit": 2} | fields).answer("gear")["medkit"] == 2


@pytest.mark.parametrize("do", ["go age", "finish"])
def test_a_step_that_does_not_exist_is_not_remembered(player, user, do):
    step = "x" * 300
    pirate = make(user, "cradle")
    player.post(url("step", pirate, step), {"do": do})
    assert step not in [fresh(pirate).step, *fresh(pirate).visited]
