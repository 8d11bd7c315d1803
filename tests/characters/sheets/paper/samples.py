"""Characters at both ends of the scale. Every made-up word is different, so that a lost one is noticed."""

import io

from PIL import Image

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from tests.support import case

GAMES = ("ad-astra", "ail", "cradle", "psi-morphs")
LARGEST = {
    "ad-astra": ("level 10 Hulk: no cap on stats", "gear", "gear"),
    "ail": ("Legendary Hero: the top of both cost rows", "trait", "traits"),
    "cradle": ("a free talent raised, a third bought", "gear", "gear"),
    "psi-morphs": ("Gentlepaw, the chapter's example", "science", "sciences"),
}


def small(game, name_or_index=0, **choices):
    character = case(game, name_or_index)
    character["choices"] |= choices
    return evaluate(from_json(character))


def words(stem, count, a_paragraph=120):
    return "".join(f"{stem}{n}x" + ("\n" if n % a_paragraph == a_paragraph - 1 else " ") for n in range(count))


def huge(game):
    """The game's furthest case, with 30 long entries of its own and a story of 3,000 words."""
    name, kind, key = LARGEST[game]
    character = case(game, name)
    extra = {"group": "psi_energy"} if kind == "science" else {"cost": 0}
    entries = [
        {"kind": kind, "id": f"made-{n}", "name": f"Made{n}x", "text": words(f"of{n}w", 40), **extra} for n in range(30)
    ]
    ids = [entry["id"] for entry in entries]
    character["content"] = character.get("content", []) + entries
    character["choices"] |= {key: dict.fromkeys(ids, 1) if kind == "gear" else ids, "story": words("tale", 3000)}
    return evaluate(from_json(character))


def portrait(size=(600, 800)):
    file = io.BytesIO()
    Image.radial_gradient("L").resize(size).convert("RGB").save(file, "JPEG")
    return file.getvalue()
