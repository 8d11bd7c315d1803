"""Fingerprints of data, and hashes of secrets."""

import hashlib
import json
from typing import Any


def fingerprint(value: Any) -> str:
    """Return a short hash of JSON data, to tell whether it is still what a page showed."""
    return hashlib.blake2s(json.dumps(value, sort_keys=True).encode(), digest_size=6).hexdigest()


def fingerprint_text(text: str) -> str:
    """Return a short hash of a text. For a long one it is several times as fast as `fingerprint`."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def hash_secret(secret: str) -> str:
    """Hash a token for storage. It is long and random, so a fast hash keeps it as safe as a slow one would."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
