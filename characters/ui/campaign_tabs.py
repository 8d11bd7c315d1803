"""A campaign's tabs. They are arranged by what a GM is doing, and each has a row of its own pages."""

from typing import NamedTuple

from django.urls import reverse

from characters.models import Member

# A page is the name of its address and its label.
GM_TABS = {
    "Roster": {"roster": "Roster"},
    "Prepare": {"encounters": "Encounters", "content": "Content", "shared_list": "", "campaign_print": "Print"},
    "Play": {"screen": "GM's screen", "sessions": "Sessions", "rolls": "Rolls", "grants": "Grants"},
    "Settings": {"rules": "Rules", "people": "People", "creation_dice": "Creation dice", "discord": "Discord"},
}
PLAYER_TABS = {
    "Roster": {"roster": "Roster"},
    "Play": {"rolls": "Rolls", "sessions": "Sessions"},
    "The table": {"rules": "Rules", "content": "Content", "shared_list": "", "people": "People"},
}


class Link(NamedTuple):
    label: str
    url: str
    is_current: bool


def build_tabs(member: Member, path: str) -> tuple[list[Link], list[Link]]:
    """Return the tabs, and the pages of the one that `path` belongs to."""
    game = member.campaign.game
    # Some pages are only for some games.
    own_labels = {"shared_list": game.shared_list.title if game.shared_list else ""}
    own_labels |= {} if game.creation_dice else {"creation_dice": ""}
    tabs = []
    current: list[Link] = []
    for title, labels in (GM_TABS if member.is_gm else PLAYER_TABS).items():
        pages = []
        for name, usual in labels.items():
            label = own_labels.get(name, usual)
            url = reverse(name, args=[member.campaign_id])
            # Every other page lies under the roster's address.
            is_current = path == url or (path.startswith(url) and name != "roster")
            pages += [Link(label, url, is_current)] if label else []
        tabs.append(Link(title, pages[0].url, any(page.is_current for page in pages)))
        if tabs[-1].is_current and len(pages) > 1:
            current = pages
    return tabs, current
