"""The sections of the character sheet, on the web and on paper."""

from rulesets.core.entries import Entry
from rulesets.core.sheet import Line, Sheet
from rulesets.psi_morphs import options
from rulesets.psi_morphs.data import ATTRIBUTES, DETAILS, GROUPS, ISPS
from rulesets.psi_morphs.rules import Morph


def lay_out(sheet: Sheet, morph: Morph) -> None:
    form = [entry for entry in (morph.species, morph.body) if entry]
    sheet.tags = [entry.name for entry in form]
    pools = [
        sheet.number(key, short, pool=True) for key, short in (("hp", "HP"), ("pa_fp", "PA FP"), ("pe_fp", "PE FP"))
    ]
    sheet.headline(*pools)
    sheet.section("Attributes", "scores", (sheet.number(key, key[:3].upper()) for key in ATTRIBUTES))
    sheet.section("Pools", "numbers", pools)
    masters = {group: f"{ranks} master" for group, ranks in morph.master_ranks.items()}
    sheet.section(
        "Skill ranks",
        "numbers",
        [*(sheet.number(group, note=masters.get(group, "")) for group in GROUPS), sheet.number("bonus_sciences")],
    )
    sheet.section("Inner Strength Points", "numbers", (sheet.number(key, pool=True) for key in ISPS))
    sheet.section("Sciences", "list", (science_line(sheet, morph, each) for each in morph.sciences))
    sheet.section("Species and body", "list", map(sheet.entry, form))
    sheet.section("Details", "facts", sheet.facts(*DETAILS))
    sheet.reminders += [
        "A Psi rank gives 5 FP of its kind, and a rank in any group 2 of its ISPs. Some sciences add to pools.",
        "Each Combat, Negotiating or Psi rank, normal or master, gives a science. How one looks is yours to say.",
    ]


def science_line(sheet: Sheet, morph: Morph, science: Entry) -> Line:
    focuses = options.describe_focuses(sheet.build, science, morph.sciences)
    notes = (GROUPS[science.group], ", ".join(science.carries), *focuses)
    return sheet.entry(science, *notes, text=sheet.written(f"looks.{science.id}"))
