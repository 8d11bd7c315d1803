import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulesets.core import limits
from rulesets.core.evaluation import evaluate
from rulesets.core.file import UnreadableError, from_json, read, read_path
from tests.rulesets.support import entry, judge, numbers, said
from tests.support import case

BLANK = {"format": 1, "game": "cradle", "choices": {}}


def encoded(**changes):
    return json.dumps(BLANK | changes).encode()


def with_choices(text):
    return b'{"format": 1, "game": "cradle", "choices": %s}' % text


REFUSED = {
    "is empty": b" \n",
    "larger than 2 MB": encoded(choices={"story": "x" * limits.FILE_BYTES}),
    "line 2, column 1": b'{"format": 1,\n}',
    "not UTF-8": with_choices('{"name": "Zoë"}'.encode("latin-1")),
    "one JSON object": b"[]",
    "nested too deeply": b"[" * 100_000,
    "nested more than 12 deep": with_choices(b'{"a": ' * 20 + b"1" + b"}" * 20),
    "number that is too long": with_choices(b'{"age": %s}' % (b"9" * 5_000)),
    "choices.age is not a finite number": with_choices(b'{"age": NaN}'),
    "choices.cp is not a finite number": with_choices(b'{"cp": 1e999}'),
    '"age" stands twice': with_choices(b'{"age": 18, "age": 80}'),
    "choices.name holds a null": encoded(choices={"name": "a\0b"}),
    "half a Unicode character": encoded(choices={"name": "\ud800"}),
    "adjustments.0.amount must be a whole": encoded(adjustments=[{"key": "hp", "amount": True, "label": "x"}]),
    "format is missing": b'{"game": "cradle", "choices": {}}',
    "choices is missing": b'{"format": 1, "game": "cradle"}',
    "from a newer Musterbook": encoded(format=3),
    'format must be 1 or 2, not "1"': encoded(format="1"),
    "format must be 1 or 2, not true": encoded(format=True),
    'not "chess"': encoded(game="chess"),
    "game must be text": encoded(game=["cradle"]),
    "choices must be an object": encoded(choices=[]),
    "ruling is not a key": encoded(ruling={}),
    "dice.str must be a list": encoded(dice={"str": 12}),
    "dice.str.1 must be a whole number": encoded(dice={"str": [4, "4", 4]}),
    "at most 1,000 items": encoded(dice={"str": [1] * 1_001}),
    "advances.0 must be an object": encoded(advances=[3]),
    "at most 2,000 items": encoded(advances=[{}] * 2_001),
    "at most 5,000 items": encoded(content=[entry("gear", "flare")] * 5_001),
    "content.0.name is missing": encoded(content=[{"kind": "gear", "id": "flare"}]),
    "content.0.id may hold only": encoded(content=[entry("gear", "a.b")]),
    "content.0.cost must be a number": encoded(content=[entry("gear", "flare", cost="cheap")]),
    "content.0.cost must be at least 0": encoded(content=[entry("gear", "flare", cost=-1)]),
    "content.0.bonus is not a key": encoded(content=[entry("gear", "flare", bonus={"hp": 1})]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_not_a_character_file_is_refused_with_its_cause(cause):
    with pytest.raises(UnreadableError, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("name", ["missing.json", "."])
def test_a_path_that_is_no_file_is_refused(name, tmp_path):
    with pytest.raises(UnreadableError, match="cannot be opened"):
        read_path(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_opens_as_windows_editors_save_it(encoding):
    text = json.dumps(BLANK | {"choices": {"name": "Болт"}}, ensure_ascii=False, indent=2).replace("\n", "\r\n")
    assert read(text.encode(encoding)).name == "Болт"


def test_whole_numbers_may_be_written_with_a_point():
    floated = json.loads(json.dumps(case("cradle") | {"rulings": {"max_age": 30}}), parse_int=float)
    verdict = judge(read(json.dumps(floated).encode()).as_json())
    assert verdict.legal
    assert numbers(verdict, "hp", "gold_left") == (26, 20.2)


def test_wrong_and_unasked_answers_survive_a_round_trip():
    document = BLANK | {"choices": {"age": "old", "talents": {"empathy": 9}, "motto": ["x"]}, "dice": {"spare": [99]}}
    assert from_json(document).as_json() == document


def test_a_long_list_of_wrong_answers_makes_a_short_message():
    assert said(judge(case("cradle"), raises=list(range(50_000)))) == (
        "Raises: there is no 0, 1, 2, 3, 4, 5, 6 or 49,993 more."
    )


WORDS = st.sampled_from(["kind", "id", "name", "cost", "gear", "key", "amount", "label", "xp"]) | st.text(max_size=4)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=8,
)
KEYS = st.sampled_from([*BLANK, "rulings", "content", "dice", "advances", "adjustments", "record"])


@settings(
    max_examples=200, derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
@given(ANY_JSON | st.dictionaries(KEYS, ANY_JSON, max_size=2).map(lambda changes: BLANK | changes))
def test_any_json_is_refused_in_words_or_read_judged_and_written_back(document):
    try:
        character = read(json.dumps(document).encode())
    except UnreadableError as error:
        refusal = str(error)
    else:
        assert evaluate(character).as_json() == evaluate(from_json(character.as_json())).as_json()
        return
    assert 0 < len(refusal.encode()) < 1_000
