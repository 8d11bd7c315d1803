"""Users' text, made fit to print: free of control codes, and in pieces that are laid out in linear time."""

import re

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
RUN = re.compile(r".{1,500}(?:\s|$)|.{1,500}")
"""WeasyPrint measures the rest of a run for every line that it takes from it."""
PARAGRAPHS = 1_500
"""Past this many, a story would be a ream of near-empty lines, so it runs on with a pilcrow at each break."""


def printable(text: str) -> str:
    return CONTROLS.sub(" ", text)


def paragraphs(text: str) -> list[list[str]]:
    """Each paragraph as runs that join up to it."""
    found = [line for line in map(str.strip, text.splitlines()) if line]
    if len(found) > PARAGRAPHS:
        found = [" ¶ ".join(found)]
    return [RUN.findall(paragraph) for paragraph in found]
