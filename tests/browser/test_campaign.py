"""A GM and two players, from the invitation to an approved roster."""

from playwright.sync_api import expect

from tests.browser.driver import (
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    finish,
    go,
    number,
    press,
    sign_up,
    tab,
    take,
    type_dice,
    write,
)
from tests.conftest import PASSWORD


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def line(page, name):
    return page.locator(".roster > li").filter(has_text=name)


def test_a_gm_and_two_players_go_from_invitation_to_an_approved_roster(new_page):
    gm, ann, bo = new_page(), new_page(**PHONE), new_page()
    sign_up(gm)
    click(gm, "Campaigns", "link")
    gm.get_by_label("Campaign name").fill("The Long Haul")
    gm.get_by_label("Ad Astra").check()
    assert_accessible(gm)
    click(gm, "Start the campaign")
    invitation = gm.get_by_label("Invitation link").input_value()
    assert gm.get_by_alt_text("QR code").evaluate("image => image.decode().then(() => image.naturalWidth)")
    # A selection that the roster's refreshes must leave alone.
    gm.get_by_label("Invitation link").select_text()

    # A newcomer, on a phone.
    ann.goto(invitation)
    assert_accessible(ann)
    click(ann, "Join and choose a character")
    for field, text in (("username", "Ann of the Haul"), ("password1", PASSWORD), ("password2", PASSWORD)):
        ann.locator(f"[name={field}]").fill(text)
    click(ann, "Sign up")
    click(ann, "Start from scratch")
    write(ann, "Name", "Grond")
    go(ann, "Stats")
    type_dice(ann, "Stat dice", "6 5 1 4")
    press(ann, "Ask to reroll")
    for placing in ("Strength +2", "Dexterity +1"):
        press(ann, placing)
    go(ann, "Race")
    press(ann, "Carinan Hulk")
    go(ann, "Class")
    press(ann, "Soldier")
    finish(ann)
    click(ann, "Submit to the GM")

    # A player who has a character already.
    sign_up(bo)
    take(bo, "ad-astra", "Oren Halcyon")
    bo.goto(invitation)
    click(bo, "Join and choose a character")
    assert_accessible(bo)
    click(bo, "Bring Oren Halcyon")
    click(bo, "Submit to the GM")

    gm.bring_to_front()
    expect(line(gm, "Oren Halcyon")).to_contain_text("Submitted", timeout=10_000)
    expect(line(gm, "Grond")).to_contain_text("2 asks")
    expect(gm.get_by_label("Invitation link")).to_be_focused()
    assert gm.evaluate("getSelection().toString()") == invitation
    click(gm, "Make NPCs", "link")
    gm.get_by_label("How many").fill("3")
    assert_accessible(gm)
    click(gm, "Generate")

    tab(gm, "Settings")
    gm.get_by_label("Half, rounded down").check()
    click(gm, "Check and save")
    expect(gm.get_by_role("alert")).to_contain_text("Armor Class 12 to 11")
    assert_accessible(gm)
    click(gm, "Save these rules")
    tab(gm, "Creation dice")
    expect(gm.get_by_role("listitem").filter(has_text="Grond")).to_contain_text("Typed in")
    expect(gm.get_by_role("listitem").filter(has_text="Oren").first).to_contain_text("Before joining")
    assert_accessible(gm)
    tab(gm, "People")
    assert_accessible(gm)

    tab(gm, "Roster")
    click(gm, "Review Grond", "link")
    assert_accessible(gm)
    click(gm, "Refuse : Stat dice")
    click(gm, "Allow : A third race point")
    gm.get_by_label("Comment for the player").fill("Give him a concept.")
    click(gm, "Return with the comment")

    ann.get_by_role("link", name="Read why").click()
    expect(ann.locator(".seat")).to_contain_text("Give him a concept.")
    expect(number(ann, "ac")).to_have_text("11")
    assert_accessible(ann)
    click(ann, "Submit to the GM")
    for name in ("Grond", "Oren Halcyon"):
        tab(gm, "Campaign")
        click(gm, f"Review {name}", "link")
        click(gm, "Approve")
    tab(gm, "Campaign")
    expect(gm.locator("#npcs > li")).to_have_count(3)
    assert_accessible(gm)

    tab(ann, "Campaign")
    expect(ann.locator(".roster .approval")).to_have_text(["Approved", "Approved"])
    expect(ann.locator("#npcs")).to_have_count(0)
    assert_fits_a_phone(ann)


def start_table(gm, ann):
    """Make an Ad Astra campaign, and leave its one player in the wizard."""
    sign_up(gm)
    click(gm, "Campaigns", "link")
    gm.get_by_label("Campaign name").fill("The Long Haul")
    gm.get_by_label("Ad Astra").check()
    click(gm, "Start the campaign")
    sign_up(ann)
    ann.goto(gm.get_by_label("Invitation link").input_value())
    click(ann, "Join and choose a character")
    click(ann, "Start from scratch")
    write(ann, "Name", "Grond")


def test_an_open_wizard_learns_that_a_reroll_is_allowed_and_taken_back(new_page):
    gm, ann = new_page(), new_page(**PHONE)
    start_table(gm, ann)
    go(ann, "Stats")
    type_dice(ann, "Stat dice", "6 5 1 4")
    press(ann, "Ask to reroll")
    gm.reload()
    click(gm, "Review Grond", "link")
    click(gm, "Allow : Stat dice")
    expect(ann.get_by_text("Reroll allowed")).to_be_visible(timeout=15_000)
    click(gm, "Refuse : Stat dice")
    expect(ann.get_by_text("Reroll refused")).to_be_visible(timeout=15_000)


def test_a_removed_players_open_roster_says_so(new_page):
    gm, ann = new_page(), new_page(**PHONE)
    start_table(gm, ann)
    ann.goto(gm.url)
    gm.goto(f"{gm.url}people/")
    gm.get_by_role("button", name="Remove").click()
    expect(gm.get_by_role("button", name="Yes, remove")).to_be_visible()
    assert_accessible(gm)
    click(gm, "Yes, remove")
    expect(ann.get_by_role("heading", name="You were removed from this campaign")).to_be_visible(timeout=15_000)
