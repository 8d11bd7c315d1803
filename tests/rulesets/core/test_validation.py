"""No reader answers in pydantic's words."""

import re
from decimal import Decimal
from typing import get_args

import pytest
from pydantic_core.core_schema import ErrorType

from characters.services.export_formats import ExportRecord, validate_json
from characters.transfer.archive_formats import Manifest
from rulesets.core.file import UnreadableError, from_json
from rulesets.core.play.state import MOST_POOLS, Effect, OwnPool, Payment, PlayError, PlayState, validate_fields
from rulesets.core.validation import EXPLANATIONS

BLANK = {"format": 1, "game": "ail", "choices": {}}
ROLL = {"key": "str", "label": "", "faces": [1], "source": "typed"}


def test_one_pool_too_many_is_refused_plainly():
    pools = {f"own:{number}": OwnPool(name="Luck", size=1) for number in range(MOST_POOLS + 1)}
    with pytest.raises(PlayError, match=r"^Pools may hold at most 30 items\.$"):
        PlayState().after(Effect(added=pools))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"label": ""}, "Label is empty."),
        ({"label": "\0"}, "Label is not valid, as it may not hold a null character."),
        ({"amount": Decimal("1e30")}, "Amount may be at most 1,000,"),
        ({"amount": Decimal("0.00001")}, "Amount may have at most 4 decimals."),
        ({"amount": "NaN"}, "Amount must be a number."),
    ],
)
def test_a_bad_payment_is_refused_plainly(fields, message):
    with pytest.raises(PlayError, match=re.escape(message)):
        validate_fields(Payment, **{"label": "Rope", "amount": 1} | fields)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"advances": [{}] * 9_999}, "advances may hold at most"),
        ({"adjustments": [{"key": "a", "label": "b", "amount": 1, "source": "me"}]}, "must be 'campaign' or 'custom'"),
        ({"content": [{"kind": "a", "id": "b", "name": "c", "keyterm": 7}]}, "keyterm must be true or false."),
        ({"content": [{"kind": "a", "id": "b", "name": "c", "choose": {"?": 1}}]}, "A key in content.0.choose may"),
    ],
)
def test_a_bad_character_file_is_refused_plainly(fields, message):
    with pytest.raises(UnreadableError, match=re.escape(message)):
        from_json(BLANK | fields)


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (ExportRecord, {"portrait": "?"}, "portrait must be text in base64."),
        (ExportRecord, {"dice_log": [ROLL | {"at": "soon"}]}, "dice_log.0.at must be a date and time,"),
        (ExportRecord, {"dice_log": [ROLL | {"at": "2030-01-01T00:00"}]}, "with its zone"),
        (ExportRecord, {"play": {"state": {"pools": {"hp": {"name": "a", "size": 1}}}}}, 'begin with "own:"'),
        (Manifest, {"format": 1, "user": "x" * 9_999}, "user may have at most"),
    ],
)
def test_a_bad_export_or_archive_is_refused_plainly(model, data, message):
    with pytest.raises(UnreadableError, match=re.escape(message)):
        validate_json(model, data, "the file")


def test_every_explained_error_type_is_one_of_pydantics():
    assert EXPLANATIONS.keys() <= set(get_args(ErrorType))
