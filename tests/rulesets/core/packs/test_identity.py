import pytest

from tests.rulesets.core.packs.samples import campaign, entries, fault

FLARE = campaign("gear", "f1", "Flare", cost=1, text="Burns red.\r\nBriefly.")
ROPE = campaign("gear", "rope", "Rope")


@pytest.mark.parametrize(
    ("name", "slug"),
    [("Miner's Lamp, Mk. II", "miners-lamp-mk-ii"), ("Нож", "нож"), ("तलवार छोटी", "तलवार-छोटी"), ("⚔️ Sabre", "sabre")],
)
def test_an_id_is_made_from_the_name_in_any_script(name, slug):
    assert entries(f"name\n{name}")[0].id == slug


def test_names_without_letters_get_ids_of_their_own():
    first, second = entries("name\n🔦\n🪢")
    assert first.id != second.id


@pytest.mark.parametrize("text", ["name\nFLARE", "id,name\nf1,Signal", "id,name\nF1,Signal", "id,name\nother,Flare"])
def test_the_same_name_or_id_updates_an_entry_and_keeps_its_id(text):
    assert entries(text, known=[FLARE])[0].id == "f1"


def test_an_update_keeps_what_has_no_column_and_clears_what_is_empty():
    assert entries("name,cost\nFlare,2", known=[FLARE]) == [FLARE.model_copy(update={"cost": 2})]
    assert entries("name,text\nFlare,", known=[FLARE]) == [FLARE.model_copy(update={"text": ""})]


def test_other_line_ends_are_no_change():
    assert entries('name,text\nFlare,"Burns red.\nBriefly."', known=[FLARE]) == [FLARE]


@pytest.mark.parametrize(
    "text", ["name,cost\nMEDKIT,4", "id,name,cost\nmedkit,Kit,4", "name,replaces,cost\nKit,Medkit,4"]
)
def test_a_book_entry_is_replaced_and_keeps_what_the_list_has_no_column_for(text):
    [kit] = entries(text)
    assert (kit.id, kit.replaces, kit.source, kit.cost, kit.restores) == ("medkit", "medkit", "campaign", 4, {"hp": 1})


def test_a_starter_entry_is_replaced_whole():
    assert entries("name,cost\nrigger’s knife,4") == [campaign("gear", "riggers-knife", "rigger’s knife", cost=4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\nf1,MEDKIT", "Row 2, name: Medkit is in the book"),
        ("name,replaces\nKit,Nothing", 'Row 2, replaces: There is no Book or Starter entry "Nothing"'),
        ("name\nMedkit!", 'Row 2, name: The id "medkit" belongs to the book'),
        ("name\nHook\nhook", 'Row 3, name: "hook" is already in row 2'),
        ("id,name\na,Hook\na,Line", "Row 3, id: It has the same id as row 2"),
        ("name\nKit+\nKit++", "Row 3, name: It has the same id as row 2"),
        ("id,name\nf1,Signal\n,Flare", "Row 3, name: It has the same id as row 2"),
        ("id,name\nf1,Rope", "another of the table's entries has this name"),
        ("name,cost\n,3", "Row 2, name: The name is missing"),
        ("kind,name\nweapon,Club", "Row 2, kind: Its kind must be skill, gear or talent"),
    ],
)
def test_an_entry_must_be_one_of_its_own(text, message):
    assert message in fault(text, known=[FLARE, ROPE])


def test_a_kind_is_needed_from_the_caller_or_the_file():
    assert "Choose the kind" in fault("name\nRope", kind=None)
    assert 'no kind "spell"' in fault("name\nRope", kind="spell")


def test_kinds_mix_and_rows_name_later_rows_and_known_entries():
    known = [campaign("skill", "s1", "Pilot, Space")]
    text = "Kind\tName\tid\tRequires\nTraits\tAce\t\tPilot, Space 3; Dance 2\nskill\tDance\nquirk\tDance"
    ace, skill, quirk = entries(text, "ail", None, known)
    assert ace.requires == {"skill:s1": 3, "skill:dance": 2}
    assert (ace.kind, skill.kind, quirk.kind) == ("trait", "skill", "quirk")


def test_follows_takes_a_name_or_an_id_even_one_that_the_table_knows_by_another():
    known = [campaign("science", "s1", "Spark I", group="combat")]
    text = (
        "id,name,group,follows\n,B,combat,spark i\n,C,combat,spark-1\n,D,combat,Regeneration I\nspark-1,Spark I,combat"
    )
    assert [each.follows for each in entries(text, "psi-morphs", "science", known)] == [
        "s1",
        "s1",
        "regeneration-i",
        "",
    ]


def test_a_fault_is_not_blamed_on_the_rows_that_name_its_entry():
    assert fault("name,group,follows\nA,juggling,\nB,combat,A", "psi-morphs", "science").startswith("Row 2, group")


def test_following_an_unknown_entry_is_a_fault():
    assert 'It follows "Z"' in fault("name,group,follows\nB,combat,Z", "psi-morphs", "science")
