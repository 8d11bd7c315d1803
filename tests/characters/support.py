"""Saved characters, and a browser tab without JavaScript, for the tests of the web side."""

import html
import re
from contextlib import nullcontext
from html.parser import HTMLParser

from django.urls import reverse

from characters.models import Character, CreationRoll
from characters.services.saving import create_character, finish_character, save_player_edit
from rulesets.core.file import from_json
from tests.support import case

GAMES = ("ad-astra", "ail", "cradle", "psi-morphs")


def make(owner, game_or_file, answers=None, *, finish=False):
    """Save a character from a file, changed by `answers`, which go by question key.

    A game's id stands for its first case: Tamsin Vor, Ione Marsh, the Floater or Gentlepaw.
    """
    file = case(game_or_file) if isinstance(game_or_file, str) else game_or_file
    character = Character(owner=owner)
    document = from_json(file).with_answers(answers or {})
    event = "Finished" if finish else "Started"
    create_character(character, document, event=event, dice=CreationRoll.Source.IMPORTED, finish=finish)
    return character


def edit(character, document, *, finish=False, **options):
    """Save a file as the character's owner would."""
    save_player_edit(character, document, by=character.owner, **options)
    if finish:
        finish_character(character, by=character.owner)


def blank(owner, game, answers=None):
    return make(owner, {"format": 1, "game": game, "choices": {}}, answers)


def fresh(character):
    """Load the character from the database again."""
    return Character.objects.get(pk=character.pk)


def url(name, character, *more):
    return reverse(name, args=[character.pk, *more])


def spy(monkeypatch, module, name, look):
    """Return a list that gets the result of `look` before each call of a function."""
    seen = []
    original = getattr(module, name)

    def spied(*arguments, **options):
        seen.append(look())
        return original(*arguments, **options)

    monkeypatch.setattr(module, name, spied)
    return seen


def text_of(response):
    """A page's words, with single spaces, and without the definitions that its terms open."""
    text = re.sub(r'(?s)<div class="definitions">.*</div>', "", response.text)
    text = re.sub(r'<span class="unbroken">(.*?)</span>', r"\1", text)
    text = re.sub(r'<button [^>]*class="term"[^>]*>(.*?)</button>', r"\1", text)
    return " ".join(html.unescape(re.sub(r"<svg class=.initials.*?</svg>|<[^>]*>", " ", text)).split())


class Controls(HTMLParser):
    """A page's links, and its forms with what each would post."""

    def __init__(self, response):
        super().__init__()
        self.links = []
        self.forms = []
        self._path = response.request["PATH_INFO"]
        self._name = None
        self._outside = []
        self.feed(response.text)
        for button in self._outside:
            next(form for form in self.forms if form.get("id") == button["form"])["buttons"].append(button)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        value = attrs.get("value") or ""
        if tag == "a":
            self.links.append(attrs["href"])
        elif tag == "form":
            self.forms.append({"method": "get", "action": self._path, **attrs, "fields": {}, "buttons": []})
        elif tag == "button" and "form" in attrs:
            self._outside.append(attrs)
        elif tag == "button" and attrs.get("type") == "submit" and "disabled" not in attrs:
            self.forms[-1]["buttons"].append(attrs)
        elif tag in ("select", "textarea"):
            self._name = name
            self._values(name).append("")
        elif tag == "option" and "selected" in attrs:
            self._values(self._name)[-1] = value
        elif tag == "input" and name and attrs.get("type") != "file":
            if attrs.get("type") not in ("checkbox", "radio"):
                self._values(name).append(value)
            elif "checked" in attrs:
                self._values(name).append(attrs.get("value", "on"))

    def handle_data(self, data):
        if self._name and self.lasttag == "textarea":
            self._values(self._name)[-1] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._name = None

    def _values(self, name):
        return self.forms[-1]["fields"].setdefault(name, [])


class Tab:
    """An open step of the wizard. It posts the whole form as last shown, so two of them can fall out of step."""

    def __init__(self, client, character, step, page="step"):
        self.client = client
        self._character = character
        self._show(client.get(url(page, character, step), follow=True))

    def post(self, fields=None, do=None):
        self._sent = self.path, self.fields | (fields or {}) | ({"do": do} if do else {})
        return self.resend()

    def press(self, do):
        """Undo and Redo are pressed by their verb alone, whichever change they name."""
        named = [each for each in self.buttons if each == do or (do in ("undo", "redo") and each.startswith(do))]
        assert named, self.buttons
        return self.post(do=named[0])

    def resend(self):
        return self._show(self.client.post(*self._sent, follow=True))

    def go(self, step):
        return self.press(f"go {step}")

    @property
    def character(self):
        return fresh(self._character)

    @property
    def totals(self):
        return self.character.evaluation.values.totals

    def answer(self, key):
        return self.character.document.answer(key)

    def _show(self, response):
        self.response = response
        self.status = response.status_code
        self.text = text_of(response)
        self.path = response.request["PATH_INFO"]
        form = Controls(response).forms[-1]
        self.fields = form["fields"]
        self.buttons = [
            each["value"] for each in form["buttons"] if each.get("name") == "do" and "aria-disabled" not in each
        ]
        return self


TYPED = {"adjust-key": "hp", "adjust-amount": "1", "adjust-label": "Luck", "comment": "Trim it."}
"""What a user would write in the boxes that a form needs."""


def press(client, page, button, typed=None):
    """Press the first button of a page that has these attributes, after typing into its form."""
    for form in Controls(page).forms:
        for each in form["buttons"]:
            if all(each.get(name) == value for name, value in button.items()):
                pressed = {each["name"]: each.get("value") or ""} if "name" in each else {}
                fields = form["fields"] | (typed or {}) | pressed
                return client.post(each.get("formaction", form["action"]), fields, follow=True)
    raise AssertionError(f"The page has no button with {button}.")


def fields_of(page):
    """Return what the last form of a page would post."""
    return Controls(page).forms[-1]["fields"]


def use_each_control(client, path, undo_each=nullcontext):
    """Follow every link and press every button. None may lead to a refusal."""
    page = Controls(client.get(path))
    for link in page.links:
        address = path + link if link.startswith(("#", "?")) else link
        assert client.get(address, follow=True).status_code == 200, link
    # A sheet's taps in play need wounds and money to act on, and test_play.py presses each of those.
    for form in (each for each in page.forms if "/play/" not in each["action"]):
        fields = {name: TYPED.get(name, values) for name, values in form["fields"].items()}
        for button in form["buttons"] if form["action"] != reverse("account_logout") else ():
            pressed = {button["name"]: button.get("value", "")} if "name" in button else {}
            send = client.post if form["method"] == "post" else client.get
            with undo_each():
                answer = send(button.get("formaction", form["action"]), fields | pressed, follow=True)
            assert (answer.status_code, "callout error" in answer.text) == (200, False), button
    assert page.links
