"""Long text, cut into pieces that WeasyPrint lays out in linear time."""

import re

RUN = re.compile(r".{1,500}(?:\s|$)|.{1,500}")
"""WeasyPrint measures the rest of a run for every line that it takes from it."""
PARAGRAPHS = 1_500
"""Past this many, a story would be a ream of near-empty lines, so it runs on with a pilcrow at each break."""


def paragraphs(text: str) -> list[list[str]]:
    """Each paragraph as runs that join up to it."""
    found = [line for line in map(str.strip, text.splitlines()) if line]
    if len(found) > PARAGRAPHS:
        found = [" ¶ ".join(found)]
    return [RUN.findall(paragraph) for paragraph in found]
