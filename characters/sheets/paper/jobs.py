"""The PDFs that can be asked for."""

from collections.abc import Sequence

from django.template import Context, Engine

from characters.sheets.paper.order import Paper, Pdf, Printed
from characters.sheets.paper.places import TEMPLATES


def render(printed: Sequence[Printed], paper: Paper) -> Pdf:
    from weasyprint import HTML

    from characters.sheets.paper.fetching import OwnFiles

    sheets = [(each.evaluation, each.chosen_sections(paper)) for each in printed]
    context = Context({"sheets": sheets}, use_l10n=False, use_tz=False)
    html = Engine(dirs=[str(TEMPLATES)]).get_template("paper/front.html").render(context)
    return Pdf(HTML(string=html, url_fetcher=OwnFiles()).write_pdf(pdf_variant="pdf/ua-1"))
