import html
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from characters.common.hashing import fingerprint
from characters.services import play
from characters.services.access import Access
from characters.services.character_export import export_character
from characters.services.earlier_texts import read_texts
from characters.services.history import record_event
from tests.characters.support import Controls, Tab, edit, fresh, make, url
from tests.support import case

STORY = "Born on a hulk, and sold with it."


def shown(client, character, **query):
    page = client.get(url("earlier_texts", character), query).text
    return [html.unescape(text) for text in re.findall(r"readonly>\n(.*?)</textarea>", page, re.DOTALL)]


def rewrite(character, key, *texts):
    for text in texts:
        edit(character, character.document.with_answers({key: text}))


def stored_size(character):
    return len(str(list(character.earlier_texts.values_list("pieces"))))


@pytest.fixture
def pirate(user):
    return make(user, "cradle")


def test_a_text_that_was_replaced_within_one_sitting_can_be_put_back(player, pirate):
    Tab(player, pirate, "details").post({"story": STORY}).post({"story": "x"})
    form = Controls(player.get(url("earlier_texts", pirate))).forms[-1]
    button = form["buttons"][0]
    player.post(url("earlier_texts", pirate) + form["action"], form["fields"] | {button["name"]: button["value"]})
    assert fresh(pirate).document.answer("story") == STORY
    assert shown(player, pirate) == ["x", STORY]


def test_a_text_that_was_undone_is_kept(player, pirate):
    Tab(player, pirate, "details").post({"story": STORY}).press("undo")
    assert shown(player, pirate) == [STORY]


def test_a_text_that_only_grows_keeps_nothing(player, pirate):
    rewrite(pirate, "story", "Born", "Born on a hulk.", "Born poor on a hulk.")
    assert shown(player, pirate) == []


def test_a_text_that_is_deleted_bit_by_bit_is_kept_once(player, pirate):
    rewrite(pirate, "story", STORY, STORY[:20], STORY[:9], None)
    assert shown(player, pirate) == [STORY]


def test_corrections_to_a_long_story_do_not_store_it_again(pirate):
    story = STORY * 1_000
    rewrite(pirate, "story", *(f"{story} Ending {number}." for number in range(10)))
    assert stored_size(pirate) < 1.02 * len(story)


def test_older_texts_are_on_later_pages(player, pirate):
    rewrite(pirate, "story", *(f"Ending {number}." for number in range(10, 23)))
    assert shown(player, pirate, page=2) == ["Ending 11.", "Ending 10."]


def test_written_lines_are_kept(player, user):
    hero = make(user, "ail", {"features": ["Tall", "Scarred", "Loud"]})
    rewrite(hero, "features", ["Tall"])
    assert shown(player, hero) == ["Tall\nScarred\nLoud"]


def test_a_custom_entrys_text_is_kept(player, pirate):
    tab = Tab(player, pirate, "gear").press("entry-open gear gear")
    tab.post({"entry-name": "Rope", "entry-text": "Woven by her mother."}, "entry-save").press("undo")
    assert shown(player, pirate) == ["Rope\nWoven by her mother."]


def test_many_removed_entries_are_kept_in_a_few_queries(user, django_assert_max_num_queries):
    entries = [{"kind": "gear", "id": f"e{number}", "name": f"E{number}"} for number in range(100)]
    pirate = make(user, case("cradle") | {"content": entries})
    with django_assert_max_num_queries(15):
        edit(pirate, pirate.document.with_content([]))
    assert pirate.earlier_texts.count() == 100


def test_play_notes_are_kept(player, user, pirate):
    for notes, before in ((STORY, ""), ("", STORY)):
        play.save_notes(Access(pirate, user), notes, fingerprint(before))
    assert shown(player, pirate) == [STORY]


def test_only_gms_see_their_earlier_notes(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    for notes, before in (("A traitor", ""), ("Loyal", "A traitor")):
        table.post_review(pirate, "note", gm_notes=notes, seen=fingerprint(before))
    key = pirate.earlier_texts.get().key
    assert (shown(table.gm, pirate), shown(table.ann, pirate, key=key)) == (["A traitor"], [])


def test_a_gm_sees_no_text_that_was_gone_before_the_character_joined(make_campaign):
    table = make_campaign("cradle")
    pirate = make(table.ann.user, "cradle", finish=True)
    rewrite(pirate, "story", "A secret", "Public")
    table.ann.post(table.url("bring", pirate.pk))
    rewrite(fresh(pirate), "story", "Newer")
    assert shown(table.gm, pirate) == ["Public"]


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("abé", min_size=1, max_size=8), max_size=8))
def test_every_saved_text_is_within_the_current_one_or_a_kept_one(user, texts):
    pirate = make(user, "cradle")
    rewrite(pirate, "story", *texts)
    kept = [text for _, text in read_texts(pirate.earlier_texts.order_by("-id"))]
    assert set(kept) <= set(texts)
    for text in texts:
        assert any(re.search(".*".join(text), each) for each in [*kept, texts[-1]])


def test_corrections_far_apart_do_not_store_what_is_between_them(pirate):
    story = " ".join(map(str, range(15_000)))
    texts = [f"Start {number}. {story} End {number}." for number in range(10)]
    rewrite(pirate, "story", *texts)
    assert stored_size(pirate) < 1.02 * len(story)
    assert [text for _, text in read_texts(pirate.earlier_texts.order_by("-id"))] == texts[-2::-1]


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.sampled_from(["a" * 70, "ab" * 50, STORY * 3, "é", "\n."]), max_size=12), max_size=6))
def test_long_texts_come_back_exactly(user, drafts):
    pirate = make(user, "cradle")
    texts = [f"{number}{''.join(draft)}{number}" for number, draft in enumerate(drafts)]
    rewrite(pirate, "story", *texts, None)
    assert [text for _, text in read_texts(pirate.earlier_texts.order_by("-id"))] == texts[::-1]


def test_a_written_drawback_is_kept(player, user):
    spacer = make(user, "ad-astra", {"race_drawback": "Afraid of the dark"})
    rewrite(spacer, "race_drawback", None)
    assert shown(player, spacer) == ["Afraid of the dark"]


def test_a_player_cannot_write_among_the_gms_earlier_notes(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    key = f"gm:{table.campaign.pk}"
    Tab(table.ann, pirate, "details").post({key: "Owed a level", f"seen:{key}": "text-"})
    assert shown(table.gm, pirate) == []


def test_earlier_texts_stay_with_a_gm_who_gives_the_character_away(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.gm)
    rewrite(pirate, "secrets", "The traitor", None)
    table.post_review(pirate, "give", member=table.ann.member.pk)
    assert (shown(table.gm, pirate), shown(table.ann, pirate, key="secrets")) == (["The traitor"], [])


def test_a_new_owner_cannot_read_what_the_gm_erased_in_the_history_or_an_export(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.gm)
    rewrite(pirate, "secrets", "The traitor")
    record_event(pirate, table.gm.user, "Approved")
    with_secret = pirate.versions.latest("id")
    rewrite(pirate, "secrets", None)
    table.post_review(pirate, "give", member=table.ann.member.pk)

    assert "The traitor" in table.gm.get(url("version", pirate, with_secret.pk)).text
    assert table.ann.get(url("version", pirate, with_secret.pk)).status_code == 404
    [entry] = table.ann.get(url("history", pirate)).context["entries"]
    assert (entry.title, entry.differences) == (f"Given to {table.ann.member}", [])
    assert b"The traitor" not in export_character(Access(fresh(pirate), table.ann.user)).content
