"""The GM's page for connecting a campaign to a Discord channel."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters

from characters.models import DiscordHook
from characters.services import rates
from characters.services.access import get_member
from characters.services.discord.announcements import connect_hook, try_hook
from characters.services.discord.client import read_address
from characters.ui.decorators import form_page
from characters.ui.pages import render_campaign_page


@sensitive_post_parameters("webhook")
def _change_hook(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Connect, test or disconnect. It holds no transaction, since it waits for Discord, and a resend does no harm."""
    member = get_member(request, pk, "gm")
    action = request.POST.get("do")
    if action == "disconnect":
        DiscordHook.objects.filter(campaign=member.campaign).delete()
        messages.success(request, "Disconnected. Nothing more is posted.")
    elif action == "test":
        rates.require(member.user, "discord")
        try_hook(member.campaign)
        messages.success(request, "Sent. Look for it in the channel.")
    else:
        path = read_address(request.POST.get("webhook", ""))
        rates.require(member.user, "discord")
        connect_hook(member.campaign, path)
        messages.success(request, "Connected. Look for our greeting in the channel.")
    return redirect("discord", pk)


@form_page(_change_hook)
def discord(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    hook = DiscordHook.objects.filter(campaign=member.campaign).values("connected_at", "problem", "is_dead").first()
    return render_campaign_page(request, member, "campaigns/discord.html", hook=hook)
