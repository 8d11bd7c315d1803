"""Posts a campaign's open rolls and awards to a Discord channel.

`announcements` decides what goes, `outbox` sends it in the background, `messages` words it and `client` speaks HTTP.
"""
