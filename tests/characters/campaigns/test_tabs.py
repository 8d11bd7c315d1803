import pytest

from characters.ui.campaign_tabs import build_tabs


@pytest.mark.parametrize(
    ("page", "tab"), [("roster", "Roster"), ("content", "Prepare"), ("rolls", "Play"), ("about_campaign", "Settings")]
)
def test_a_page_marks_the_tab_of_what_the_gm_is_doing(make_campaign, page, tab):
    table = make_campaign("ail")
    tabs, _ = build_tabs(table.gm.member, table.url(page))
    assert [each.label for each in tabs if each.is_current] == [tab]


@pytest.mark.parametrize("role", ["gm", "ann"])
def test_every_tab_leads_only_to_pages_that_its_reader_may_open(make_campaign, role):
    client = getattr(make_campaign("ail"), role)
    pages = [page for tab in build_tabs(client.member, "")[0] for page in build_tabs(client.member, tab.url)[1]]
    assert {client.get(page.url).status_code for page in pages} == {200}
