from playwright.sync_api import expect

from tests.browser.driver import (
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    number,
    open_step,
    raise_to,
    sign_up,
    take,
)


def paste(gm, campaign, rows):
    gm.goto(f"{campaign}content/?kind=gear")
    gm.get_by_role("link", name="Paste or upload").click()
    gm.get_by_label("Paste rows").fill(rows)
    gm.get_by_role("button", name="Preview").click()


def test_from_a_paste_to_a_player_who_picks_the_entry_and_accepts_its_update(signed_in, new_page):
    gm, player = signed_in, new_page(**PHONE)
    gm.goto("/campaigns/")
    gm.get_by_label("Campaign name").fill("Long Haul")
    gm.get_by_label("The Cradle").check()
    gm.get_by_role("button", name="Start the campaign").click()
    invitation, campaign = gm.get_by_label("Invitation link", exact=True).input_value(), gm.url

    paste(gm, campaign, "Name\tPrice\tBonuses\nSpider Mesh\tlots\thp +2")
    expect(gm.locator(".faults")).to_contain_text("Row 2, Price")
    assert_accessible(gm)
    gm.get_by_label("Paste rows").fill("Name\tPrice\tBonuses\nSpider Mesh\t0,2\thp +2")
    gm.get_by_role("button", name="Preview").click()
    expect(gm.locator(".tally")).to_contain_text("1 new")
    assert_accessible(gm)
    gm.get_by_role("button", name="Import 1 entry").click()
    expect(gm.get_by_role("status")).to_contain_text("Imported 1 entry")
    assert_accessible(gm)

    sign_up(player)
    take(player, "cradle", "Ilse Kade")
    sheet, hp = player.url, int(number(player, "hp").inner_text())
    player.goto(invitation)
    player.get_by_role("button", name="Join").click()
    player.goto(f"{campaign}add/")
    player.get_by_role("button", name="Bring").click()
    player.goto(f"{campaign}content/?q=spider")
    expect(player.locator(".catalogue")).to_contain_text("Spider Mesh")
    assert_fits_a_phone(player)
    player.goto(sheet)
    open_step(player, "gear")
    raise_to(player, "Spider Mesh", 1)

    gm.get_by_role("link", name="Edit Spider Mesh").click()
    gm.get_by_label("Amount").first.fill("5")
    assert_accessible(gm)
    gm.get_by_role("button", name="Save", exact=True).click()
    expect(gm.get_by_text("1 character holds an old copy")).to_be_visible()

    player.goto(sheet)
    expect(number(player, "hp")).to_have_text(str(hp + 2))
    assert_accessible(player)
    assert_fits_a_phone(player)
    player.get_by_role("link", name="See the update").click()
    player.get_by_role("button", name="Accept the update of Spider Mesh").click()
    expect(number(player, "hp")).to_have_text(str(hp + 5))
