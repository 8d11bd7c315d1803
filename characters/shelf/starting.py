"""The ways in which a character comes to be: blank, by chance, ready-made or copied."""

import uuid
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from characters.access import character_for, signed_in
from characters.accounts import rates
from characters.accounts.models import User
from characters.campaigns.binding import may_type, seat_of, table_of
from characters.campaigns.models import Campaign, Seat
from characters.campaigns.seating import check_room
from characters.history.once import request_id
from characters.locks import lock_rows
from characters.models import Character, Throw
from characters.portraits import images
from characters.refusal import Refused
from characters.shelf.wishes import WishForm, ready_change
from characters.writing import Change, write
from rulesets.core import limits
from rulesets.core.evaluation import evaluate
from rulesets.core.game import Game, games
from rulesets.core.ready_made import book_examples, ready_made


class StartForm(WishForm):
    def __init__(self, character: Character, data: Any = None) -> None:
        """`character` is the new one, unsaved."""
        super().__init__(character.game, data, table_of(character))
        self.character = character
        self.fields["way"] = forms.RegexField(
            r"^(blank|random|ready [\w-]+)$",
            error_messages=dict.fromkeys(("required", "invalid"), "Choose a way to start."),
        )

    @cached_property
    def ready(self) -> dict[str, Change]:
        """The ready-made characters that break none of the table's rules."""
        may_bring_dice = may_type(seat_of(self.character))
        offered = {slug: each for slug, each in ready_made(self.game).items() if may_bring_dice or not each.dice}
        changes = {slug: ready_change(self.character, each) for slug, each in offered.items()}
        return {slug: change for slug, change in changes.items() if not evaluate(change.document).broken}

    def clean_way(self) -> str:
        way: str = self.cleaned_data["way"]
        if way.startswith("ready ") and way.removeprefix("ready ") not in self.ready:
            raise forms.ValidationError("There is no such ready-made character.")
        return way

    def wishes(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "way"]

    def change(self) -> Change:
        way, _, slug = self.cleaned_data["way"].partition(" ")
        return self.ready[slug] if slug else (self.blank if way == "blank" else self.random)(self.character)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, game_id: str) -> HttpResponse:
    if game_id not in games():
        raise Http404
    return start_page(request, games()[game_id])


def start_page(request: HttpRequest, game: Game[Any], campaign: Campaign | None = None, **more: Any) -> HttpResponse:
    character = Character(owner=signed_in(request), game_id=game.id)
    if campaign:
        character.seat = Seat(campaign=campaign)
    form = StartForm(character, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if form.cleaned_data["way"] == "random" and not rates.allow(request, "generate"):
            return rates.too_many(request, "generate")
        try:
            if campaign:
                check_room(campaign)
            character = make_once(request, character, form.change())
            return redirect("sheet" if character.finished_at else "resume", character.pk)
        except Refused as refusal:
            form.add_error("way", str(refusal))
    examples = book_examples(game)
    samples = [(slug, examples.get(slug), evaluate(change.document).sheet) for slug, change in form.ready.items()]
    context = {"game": game, "campaign": campaign, "form": form, "samples": samples, **more}
    return render(request, "shelf/start.html", context, status=400 if form.is_bound else 200)


@require_POST
def copy(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    """The copy stands outside any campaign, and brings along the log of its dice."""
    original = character_for(request, pk, "own").character
    document = original.document.as_own().with_answers({"name": f"{str(original)[: limits.LINE - 7]} (copy)"})
    finish = original.finished_at is not None and evaluate(document).legal
    # Its log of dice goes on from the original's, so its revisions have to as well.
    new = Character(owner=original.owner, revision=original.revision, step=original.step, visited=original.visited)
    try:
        with transaction.atomic():
            change = Change(document, by=new.owner, event="Copied", dice=None, finish=finish)
            if make_once(request, new, change) is new:
                throws = original.throws.values("revision", "key", "label", "faces", "source", "again", "at")
                Throw.objects.bulk_create(Throw(character=new, **throw) for throw in throws)
                images.store(new, images.load(original))
    except Refused as refusal:
        messages.error(request, f"No copy was made. {refusal}")
    return redirect("home")


@transaction.atomic
def make_once(request: HttpRequest, character: Character, change: Change, number: object = 0) -> Character:
    """Saves a new character, unless this very form has made it already: its id follows from what was posted."""
    if "token" in request.POST:
        lock_rows(User.objects.filter(pk=character.owner_id))
        pk = uuid.uuid5(uuid.NAMESPACE_URL, ascii((character.owner_id, request.path, request_id(request.POST), number)))
        made = Character.objects.filter(pk=pk).first()
        if made is None:
            character.pk = pk
        elif made.deleted_at is None:
            return made
    write(character, change)
    return character
