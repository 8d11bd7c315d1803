"""The ways in which a character comes to be: blank, by chance, ready-made or copied."""

import secrets
import uuid
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from characters.access import own_character, signed_in
from characters.accounts.models import User
from characters.dice import CHANCE
from characters.models import Character, Throw
from characters.portraits import images
from characters.writing import Change, Refused, write
from rulesets.core import limits
from rulesets.core.character import Character as Document
from rulesets.core.evaluation import evaluate
from rulesets.core.game import Game, games
from rulesets.core.generator import archetypes, generate, tier_answers, tiers
from rulesets.core.ready_made import book_examples, ready_made


class StartForm(forms.Form):
    def __init__(self, game: Game[Any], data: Any = None) -> None:
        super().__init__(data)
        self.game = game
        self.fields["way"] = forms.RegexField(
            r"^(blank|random|ready [\w-]+)$",
            error_messages=dict.fromkeys(("required", "invalid"), "Choose a way to start."),
        )
        if choices := [(each.id, each.name) for each in archetypes(game)]:
            self.fields["archetype"] = forms.ChoiceField(choices=[("", "Any"), *choices], required=False)
        if offered := tiers(game):
            self.fields["tier"] = forms.ChoiceField(
                choices=[(tier.id, f"{tier.name} ({', '.join(tier.facts)})") for tier in offered],
                initial=next((tier.id for tier in offered if tier.chosen), None),
                required=False,
            )

    def wishes(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "way"]

    def clean_way(self) -> str:
        way: str = self.cleaned_data["way"]
        if way.startswith("ready ") and way.removeprefix("ready ") not in ready_made(self.game):
            raise forms.ValidationError("There is no such ready-made character.")
        return way

    def change(self) -> Change:
        way, _, slug = self.cleaned_data["way"].partition(" ")
        if way == "blank":
            return Change(Document.blank(self.game.id))
        if way == "ready":
            return ready_change(ready_made(self.game)[slug])
        tier, archetype = self.cleaned_data.get("tier"), self.cleaned_data.get("archetype")
        answers = tier_answers(self.game, tier) if tier else None
        document = generate(self.game.id, CHANCE, archetype=archetype or None, answers=answers)
        return Change(document, finish=evaluate(document).legal)


def ready_change(document: Document) -> Change:
    return Change(document, dice=Throw.Source.IMPORTED, finish=True)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, game_id: str) -> HttpResponse:
    game = games().get(game_id)
    if game is None:
        raise Http404
    form = StartForm(game, request.POST if request.method == "POST" else None)
    if form.is_valid():
        change = form.change()
        character = once(request, lambda new: write(new, change))
        return redirect("sheet" if character.finished_at else "resume", character.pk)
    examples = book_examples(game)
    context = {
        "game": game,
        "form": form,
        "samples": [(slug, examples.get(slug), evaluate(each).sheet) for slug, each in ready_made(game).items()],
        "token": secrets.token_hex(8),
    }
    return render(request, "shelf/start.html", context, status=400 if form.is_bound else 200)


@require_POST
def copy(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    original = own_character(request, pk)

    def make(new: Character) -> None:
        name = f"{str(original)[: limits.LINE - 7]} (copy)"
        # Its log of dice goes on from the original's, so its revisions have to as well.
        new.revision = original.revision
        change = Change(original.document.with_answers({"name": name}), dice=None, finish=original.is_finished)
        write(new, change, step=original.step, visited=original.visited)
        throws = original.throws.values("revision", "key", "label", "faces", "source", "again", "at")
        Throw.objects.bulk_create(Throw(character=new, **throw) for throw in throws)
        images.store(new, images.load(original))

    try:
        once(request, make)
    except Refused as refusal:
        messages.error(request, f"No copy was made. {refusal}")
    return redirect("home")


@transaction.atomic
def once(request: HttpRequest, make: Callable[[Character], object]) -> Character:
    """Makes a character, unless this very form has made one already: its id follows from what was posted."""
    owner = User.objects.select_for_update().get(pk=signed_in(request).pk)
    pk = uuid.uuid4()
    if "token" in request.POST:
        posted = sorted(item for item in request.POST.items() if item[0] != "csrfmiddlewaretoken")
        derived = uuid.uuid5(uuid.NAMESPACE_URL, ascii((owner.pk, request.path, posted)))
        made = owner.characters.filter(pk=derived).first()
        if made and made.deleted_at is None:
            return made
        pk = pk if made else derived
    character = Character(pk=pk, owner=owner)
    make(character)
    return character
