import weakref

from cachetools import LRUCache

from characters.models import Campaign, campaigns
from rulesets.core.entries import Entry


def campaign_with(name, count=1):
    campaign = Campaign.objects.create(name="Haul", game_id="ail")
    campaign.store_entries(Entry(kind="trait", id=f"t{number}", name=name) for number in range(count))
    return campaign


def test_an_edit_drops_the_earlier_copy_of_the_content(db):
    campaign = campaign_with("Salt")
    earlier = weakref.ref(campaign.all_entries()[0])
    campaign.store_entries([Entry(kind="trait", id="t0", name="Pepper")])
    assert [entry.name for entry in campaign.all_entries()] == ["Pepper"]
    assert earlier() is None


def test_a_campaign_that_was_read_before_an_edit_shares_the_new_copy(db):
    campaign = campaign_with("Salt")
    stale = Campaign.objects.get()
    campaign.store_entries([Entry(kind="trait", id="t0", name="Pepper")])
    assert campaign.entries_by_kind() is stale.entries_by_kind() is campaign.entries_by_kind()


def test_the_cache_is_bounded_by_size(db, monkeypatch):
    monkeypatch.setattr(campaigns, "_content_cache", LRUCache(300_000, campaigns._content_cache.getsizeof))
    entries = [weakref.ref(campaign_with("Salt", 100).all_entries()[0]) for _ in range(3)]
    assert [entry() is not None for entry in entries] == [False, False, True]
