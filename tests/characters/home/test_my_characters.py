import pytest

from tests.characters.files import picture
from tests.characters.support import Tab, fields_of, fresh, make, text_of, url


def test_the_list_holds_only_my_own(client, player, user, other_user):
    make(user, "cradle")
    make(other_user, "psi-morphs")
    page = player.get("/").text
    assert "Resume" in page
    assert ("Ilse Kade" in page, "Gentlepaw" in page, "Ilse Kade" in client.get("/").text) == (True, False, False)
    assert player.post("/").status_code == 405


@pytest.mark.parametrize(("search", "found"), [("бОЛТ", 1), ("(", 1), (".*", 0), ("\x00", 2)])
def test_search_ignores_case_in_any_script(player, user, search, found):
    make(user, "cradle", {"name": "Болт (old)"})
    make(user, "cradle")
    assert len(player.get("/", {"q": search}).context["characters"]) == found


def test_a_long_list_is_paged_at_a_fixed_number_of_queries(player, user, django_assert_max_num_queries):
    for _ in range(13):
        make(user, "cradle")
    with django_assert_max_num_queries(8):
        assert "Page 1 of 2" in player.get("/", {"page": "x"}).text


def test_rename_changes_the_file(player, user):
    character = make(user, "cradle")
    player.post(url("rename", character), {"name": " Ada "})
    assert fresh(character).file["choices"]["name"] == "Ada"


@pytest.mark.parametrize(("name", "cause"), [("", "cannot be empty"), ("x" * 201, "limit is 200"), ("\x00", "Null")])
def test_a_bad_name_is_refused(player, user, name, cause):
    character = make(user, "cradle")
    assert cause in text_of(player.post(url("rename", character), {"name": name}, follow=True))
    assert fresh(character).name == "Ilse Kade"


def test_a_copy_has_the_dice_log_and_portrait_but_not_the_share_link(player, user):
    original = make(user, "cradle", finish=True)
    Tab(player, original, "details").post({"portrait": picture()})
    player.post(url("share", original), {"share": "on"})
    for _ in range(2):
        player.post(url("copy", original), {"token": "one click"})

    copy = user.characters.exclude(pk=original.pk).get()
    assert (copy.name, copy.is_finished, copy.share_token) == ("Ilse Kade (copy)", True, None)
    assert list(copy.creation_rolls.values("faces", "source")) == list(
        original.creation_rolls.values("faces", "source")
    )
    assert player.get(copy.portrait_url).status_code == 200
    Tab(player, copy, "attributes").press("reroll dice.str 1")
    assert fresh(original).file == original.file


def test_a_refused_name_is_handed_back(player, user):
    answer = player.post(url("rename", make(user, "cradle")), {"name": "x" * 201})
    assert fields_of(answer)["name"] == ["x" * 201]


def names_found(client, **query):
    return [str(each) for each in client.get("/", query).context["characters"]]


def test_search_ignores_accents_and_word_order(player, user):
    make(user, "cradle", {"name": "Éowyn of Rohan"})
    make(user, "cradle")
    assert names_found(player, q="rohan eowyn") == ["Éowyn of Rohan"]


@pytest.mark.parametrize(
    ("sort", "names"),
    [
        ("name", ["Éowyn", "guard 2", "Guard 10", "Unnamed"]),
        ("newest", ["guard 2", "Éowyn", "Unnamed", "Guard 10"]),
        ("", ["Guard 10", "guard 2", "Éowyn", "Unnamed"]),
    ],
)
def test_the_list_can_be_sorted(player, user, sort, names):
    oldest, *_ = [make(user, "cradle", {"name": name}) for name in ("Guard", "", "Éowyn", "guard 2")]
    player.post(url("rename", oldest), {"name": "Guard 10"})
    assert names_found(player, sort=sort) == names


def test_the_list_can_be_filtered_by_game(player, user):
    make(user, "cradle")
    make(user, "psi-morphs")
    assert names_found(player, game="psi-morphs") == ["Gentlepaw"]


def test_the_list_can_be_filtered_by_campaign(make_campaign):
    table = make_campaign("cradle")
    table.seat(table.ann)
    make(table.ann.user, "psi-morphs")
    assert names_found(table.ann, campaign=table.campaign.pk) == ["Ilse Kade"]
    assert names_found(table.ann, campaign="none") == ["Gentlepaw"]


def test_a_filter_that_is_not_on_offer_is_ignored(make_campaign):
    table = make_campaign("cradle")
    table.seat(table.ann)
    assert names_found(table.ann, campaign="gone", game="chess", sort="height") == ["Ilse Kade"]


def test_a_gm_sees_each_campaign_with_what_waits_for_review(make_campaign):
    table = make_campaign("cradle")
    table.ann.post(url("submit", table.seat(table.ann)))
    table.start_character(table.bo)
    assert "The Long Haul You are GM · 1 character 1 to review" in text_of(table.gm.get("/"))


def test_a_player_is_led_to_a_campaign_only_while_without_a_character_there(make_campaign):
    table = make_campaign("cradle")
    table.seat(table.ann)
    assert [table.url("add_character") in each.get("/").text for each in (table.ann, table.bo)] == [False, True]
