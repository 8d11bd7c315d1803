import pytest

from rulesets.core.entries import Entry
from rulesets.core.game import games
from rulesets.core.packs import read_pack, write_table

KINDS = [(game.id, kind.id) for game in games().values() for kind in game.kinds]


@pytest.mark.parametrize(("game_id", "kind_id"), KINDS)
def test_our_own_export_is_read_without_being_told_its_kind(game_id, kind_id):
    game = games()[game_id]
    kind = game.kind[kind_id]
    needed = {name: next(iter(kind.options[name])) for name in kind.needs}
    entry = Entry(kind=kind_id, id="novel", name="Novel", source="campaign", **needed)
    table = write_table(game, kind_id, [entry], "csv")
    assert read_pack(game, None, table, file_name=f"Long Haul {kind_id} (1).csv").entries == [entry]


@pytest.mark.parametrize(
    ("game_id", "text", "kind_id"),
    [
        ("cradle", "Item,Price\nFlare,1", "gear"),
        ("psi-morphs", "name,text\nRegeneration I,Heals 3.", "science"),
        ("ail", "name,detail\nRifle,2d6", "gear"),
    ],
)
def test_the_kind_of_an_ordinary_list_is_told_from_its_columns_or_names(game_id, text, kind_id):
    assert [entry.kind for entry in read_pack(games()[game_id], None, text).entries] == [kind_id]


def test_a_list_that_could_be_of_several_kinds_is_asked_about():
    result = read_pack(games()["ad-astra"], None, "name,cost\nFlak vest,300")
    assert (result.ok, [kind.id for kind in result.possible_kinds]) == (False, ["armor", "gear"])
