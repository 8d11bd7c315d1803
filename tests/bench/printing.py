"""One character's PDF."""

from functools import partial

from weasyprint import HTML

from tests.bench import peer
from tests.bench.cast import seated_characters
from tests.bench.rows import timed
from tests.bench.timing import Case
from tests.characters.support import url

BARE_PAGE = "<h1>A page</h1><table>" + "".join(f"<tr><th>Row {n}<td>{n}" for n in range(30)) + "</table>"


def is_pdf(reply):
    assert reply.content.startswith(b"%PDF"), f"{reply.path} gave no PDF"


def new_pdf(label, visitor, character):
    return Case(label, partial(visitor.get, url("pdf", character)), after=is_pdf)


@timed("A new PDF of a starting character", (0.25, peer.NAME), patience=8)
def pdf_new(run):
    for label, visitor, character in seated_characters(run.chance):
        case = new_pdf(label, visitor, character)
        case.run()  # Loads the fonts and this game's styles, however long that takes.
        yield case
    if run.options.install_peer:
        peer.install()
    if lacking := peer.lacking():
        run.tables.say(f"{peer.NAME} is skipped: {lacking}.")
    else:
        yield peer.NAME, Case(peer.NAME, peer.warm_process())
    yield "bare WeasyPrint", Case("bare", lambda: HTML(string=BARE_PAGE).write_pdf())
