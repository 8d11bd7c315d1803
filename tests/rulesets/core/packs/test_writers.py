import io
import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from rulesets.core.game import games
from rulesets.core.packs import pack_to_json, write_csv, write_table, write_template
from tests.rulesets.core.packs.samples import campaign, entries, fault

CRADLE = games()["cradle"]
FORMS = pytest.mark.parametrize("form", ["csv", "xlsx"])


@pytest.mark.parametrize("game", [game for game in games().values() if game.data("starter")], ids=lambda game: game.id)
def test_every_starter_pack_reads_back_the_same_in_every_form(game):
    pack = game.data("starter")
    starter = [campaign(**each) for each in pack["content"]]
    assert entries(json.dumps(pack).encode(), game.id, None) == starter
    assert entries(json.dumps(pack_to_json(game, starter)), game.id, None) == starter
    for kind in {entry.kind for entry in starter}:
        for form in ("csv", "xlsx"):
            found = entries(write_table(game, kind, starter, form), game.id, kind)
            assert found == [entry for entry in starter if entry.kind == kind]


def test_a_pack_holds_no_source_and_nothing_empty():
    assert pack_to_json(CRADLE, [campaign("gear", "flare", "Flare", cost=Decimal("0.3"))]) == {
        "format": 1,
        "game": "cradle",
        "content": [{"kind": "gear", "id": "flare", "name": "Flare", "cost": 0.3}],
    }


AWKWARD = st.lists(st.sampled_from([*"=+-@'\",; a1é刀\n\t\x07", "_x000A_", "#N/A"]), max_size=6).map("".join)


@FORMS
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(AWKWARD, st.decimals(0, 2000, places=3) | st.decimals(0, 1_000_000, places=4))
def test_any_text_and_cost_read_back_the_same(form, text, cost):
    written = [campaign("gear", "-a", " ".join(f"{text}x".split()), text=text, cost=cost, keyterm=True)]
    assert entries(write_table(CRADLE, "gear", written, form), known=()) == written


@FORMS
def test_a_skill_whose_name_would_mislead_is_written_by_key(form):
    skills = [campaign("skill", "s-1", "Focus"), campaign("skill", "s-2", "Ride; Fly 2")]
    trait = campaign("trait", "t", "T", bonuses={"skill:s-1": -1, "focus": 2}, requires={"skill:s-2": 3})
    assert entries(write_table(games()["ail"], "trait", [*skills, trait], form), "ail", "trait", skills) == [trait]


def test_a_workbook_holds_text_and_numbers_but_no_formula():
    data = write_table(CRADLE, "gear", [campaign("gear", "a", "=1+1", cost=Decimal("0.3"))], "xlsx")
    name, cost = load_workbook(io.BytesIO(data)).active[2][:2]
    assert (name.value, name.data_type, cost.value) == ("=1+1", "s", 0.3)


@FORMS
def test_a_template_has_no_row_to_import_by_mistake(form):
    assert "no entries" in fault(write_template(CRADLE, "skill", form), kind="skill")


def test_a_template_has_the_columns_of_its_kind():
    template = write_template(CRADLE, "skill", "csv").decode("utf-8-sig")
    assert template == "name,difficulty,attribute,requires,award_reminder,text,id\r\n"


def test_csv_keeps_text_from_running_and_leaves_numbers_alone():
    rows = [["=1+1", "@a", "-2+3", "\t+a", "Zoë, K"], [-3, Decimal("-0.5"), Decimal("1E+2"), "-3", None]]
    assert write_csv(rows).decode() == "\ufeff'=1+1,'@a,'-2+3,'\t+a,\"Zoë, K\"\r\n-3,-0.5,100,-3,\r\n"


def test_a_formula_after_a_semicolon_is_guarded_for_an_excel_that_splits_there():
    written = write_csv([["x", "a;=1+1;-SUM(A1)", "+1 Wit; +2 Nerve"]]).decode("utf-8-sig")
    assert written == "x,a;'=1+1;'-SUM(A1),'+1 Wit; +2 Nerve\r\n"
