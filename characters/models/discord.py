"""A campaign's webhook into a Discord channel."""

from django.db import models

from characters.models.campaigns import Campaign


class DiscordHook(models.Model):
    """Where a campaign's open rolls and awards are posted.

    Whoever has `path` can post to the channel, so it is never shown again. It has a table of its own, which nothing
    that copies or exports a campaign reads.
    """

    campaign = models.OneToOneField(Campaign, on_delete=models.CASCADE, primary_key=True, related_name="discord_hook")
    path = models.CharField(max_length=300, help_text="What follows the host in a request. It is a secret.")
    connected_at = models.DateTimeField()
    problem = models.CharField(max_length=300, blank=True, help_text="Why the latest post failed, if it did.")
    is_dead = models.BooleanField(default=False, help_text="Discord has disowned it, so it is not tried again.")

    def __str__(self) -> str:
        return f"Discord webhook of {self.campaign_id}"
