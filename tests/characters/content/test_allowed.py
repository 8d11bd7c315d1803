"""The Allowed ticks of the Content page."""

import pytest

from characters.models import Campaign
from tests.characters.support import fields_of, press, text_of

SAVE = {"class": "btn btn-primary"}


@pytest.fixture
def page(group):
    group.load("name\n" + "\n".join(f"Item {n:02}" for n in range(50)))
    return group.gm.get(group.url("content"), {"kind": "gear"})


def untick(page, key):
    return {"allowed": [each for each in fields_of(page)["allowed"] if each != key]}


def barred(group):
    return Campaign.objects.get(pk=group.campaign.pk).barred


def test_turning_the_page_saves_the_ticks(group, page):
    answer = press(group.gm, page, {"class": "btn btn-plain onward"}, untick(page, "gear:item-03"))
    assert (barred(group), "Page 2 of" in text_of(answer)) == (["gear:item-03"], True)


def test_searching_saves_the_ticks(group, page):
    answer = press(group.gm, page, {"value": "search"}, untick(page, "gear:item-03") | {"q": "item 47"})
    assert (barred(group), fields_of(answer)["allowed"]) == (["gear:item-03"], ["gear:item-47"])


def test_choosing_another_kind_saves_the_ticks(group, page):
    other_kind = {"formaction": f"{group.url('allow_content')}?kind=skill"}
    answer = press(group.gm, page, other_kind, untick(page, "gear:item-03"))
    assert (barred(group), answer.context["kind"].id) == (["gear:item-03"], "skill")


def test_turning_the_page_without_a_change_says_nothing(group, page):
    assert not list(press(group.gm, page, {"class": "btn btn-plain onward"}).context["messages"])


def test_a_search_that_would_alter_a_character_is_previewed_first_and_then_made(group, page):
    group.seat({"gear.item-03": 1})
    preview = press(group.gm, page, {"value": "search"}, untick(page, "gear:item-03") | {"q": "item 47"})
    assert barred(group) == []
    answer = press(group.gm, preview, {"name": "confirm"})
    assert (barred(group), fields_of(answer)["allowed"]) == (["gear:item-03"], ["gear:item-47"])


def test_two_gms_ticks_from_the_same_page_both_count(group, page):
    press(group.gm, page, SAVE, untick(page, "gear:item-03"))
    press(group.gm, page, {"class": "btn btn-plain onward"}, untick(page, "gear:item-04"))
    assert barred(group) == ["gear:item-03", "gear:item-04"]
