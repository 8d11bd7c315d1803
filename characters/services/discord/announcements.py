"""Decides what a campaign's Discord channel is told, and connects a campaign to one."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from characters.common.errors import Refused
from characters.models import Campaign, Character, DiscordHook, PlayEvent
from characters.services.discord import client, outbox
from characters.services.discord.client import Reply, Verdict
from characters.services.discord.messages import OWN_NAME, Message, describe_roll, escape


@receiver(post_save, sender=PlayEvent)
def announce_event(instance: PlayEvent, created: bool, raw: bool, **_: Any) -> None:
    """Announce an open roll, or what a GM hands out. As a signal's receiver, it misses no way of making one."""
    if raw or not created or instance.secret or instance.campaign_id is None:
        return
    name = instance.name or "GM"
    if result := instance.result:
        _announce(instance.campaign_id, lambda: Message(name, describe_roll(result)))
    elif instance.award or (instance.trade and instance.from_screen):
        _announce(instance.campaign_id, lambda: Message(name, escape(instance.text)))


def announce_award(character: Character, text: str) -> None:
    """Announce a level or an award. Those of an NPC are the GM's secret."""
    if (seat := character.current_seat) and not seat.npc:
        _announce(seat.campaign_id, lambda: Message(str(character), escape(text)))


def _announce(campaign_id: UUID, write: Callable[[], Message]) -> None:
    """Queue a message once the transaction has been committed. A failure is logged, and fails no request."""

    def queue() -> None:
        if hook := DiscordHook.objects.filter(campaign=campaign_id, is_dead=False).first():
            outbox.send(hook, write())

    transaction.on_commit(queue, robust=True)


def connect_hook(campaign: Campaign, path: str) -> None:
    """Greet the channel and, if that works, make this the campaign's webhook. Call it outside a transaction."""
    reply = _greet(campaign, path)
    if reply.problem:
        raise Refused(f"Nothing was saved. {reply.problem}")
    fields = {"path": path, "connected_at": timezone.now(), "problem": "", "is_dead": False}
    DiscordHook.objects.update_or_create(campaign=campaign, defaults=fields)


def try_hook(campaign: Campaign) -> None:
    """Greet the channel again, and record how that went. Call it outside a transaction."""
    hook = DiscordHook.objects.filter(campaign=campaign, is_dead=False).first()
    if hook is None:
        raise Refused("No working webhook is connected.")
    reply = _greet(campaign, hook.path)
    same_hook = DiscordHook.objects.filter(campaign=campaign, path=hook.path)
    same_hook.update(problem=reply.problem, is_dead=reply.verdict == Verdict.DEAD)
    if reply.problem:
        raise Refused(f"The test failed. {reply.problem}")


def _greet(campaign: Campaign, path: str) -> Reply:
    message = Message(OWN_NAME, f"The open rolls and awards of **{escape(campaign.name)}** are posted here.")
    return client.post(path, message.build_payload())
