"""Keeping Python's collector out of requests."""

import gc

from django.urls import get_resolver

# A long career's evaluation makes tens of thousands of objects. At the default of 700 they outlive the young
# collections, and so bring on full ones. The older generations come round sooner, or PDFs' layouts would pile up.
THRESHOLDS = (20_000, 2, 2)


def settle() -> None:
    """Call it once Django is set up. What is loaded by then stays for good, so no collection need look at it."""
    get_resolver().url_patterns  # noqa: B018  Imports every view.
    gc.collect()
    gc.freeze()
    gc.set_threshold(*THRESHOLDS)
