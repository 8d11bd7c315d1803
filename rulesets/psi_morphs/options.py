"""How Psi Morphs' choices look in the wizard."""

from collections.abc import Mapping

from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Menu, Option, menu_of
from rulesets.core.words import join_words
from rulesets.psi_morphs.data import GROUPS

PSI_GROUPS = ("psi_atom", "psi_energy")
ABOUT_OTHERS = ("energy-siphon",)
"""These Psi sciences take a keyterm for other people's forces, and not for their owner's."""


def rank_menu(build: Build, names: Mapping[str, str]) -> Menu[str]:
    return menu_of(names, lambda key: Option(key, names[key], build.explain(key)))


def show_ceilings(ranked: list[Option]) -> None:
    """Mark how high each attribute can go under the doubling limit. `ranked` has the highest first."""
    first, second, third = ranked[:3]
    first.ceiling = 2 * second.rank
    for option in ranked[1:]:
        # In second place, it would be held to twice the third. If that lets it pass the first, the first holds it.
        as_second = 2 * (third if option is second else second).rank
        option.ceiling = 2 * first.rank if as_second >= first.rank else as_second


def show_slots(build: Build, slots: Mapping[str, int], taken: Mapping[str, int], spilled: int, bonus: int) -> None:
    for group, ranks in slots.items():
        if ranks:
            build.meter(GROUPS[group], min(ranks, taken[group]), ranks)
    build.meter("Any group", spilled, bonus)


def sort_sciences(build: Build, slots: Mapping[str, int]) -> None:
    """List the groups with the most slots first."""
    if build.is_open:
        groups = sorted(GROUPS, key=lambda group: -slots.get(group, 0))
        build.options("sciences").sort(key=lambda option: groups.index(option.entry.group) if option.entry else 0)


def is_focus(science: Entry) -> bool:
    """Tell whether a science applies to its owner's forces of the same group that carry its keyterm."""
    return science.keyterm and science.group in PSI_GROUPS and science.id not in ABOUT_OTHERS


def applies_to(build: Build, focus: Entry, force: Entry) -> bool:
    keyterm = build.keyterms.get(focus.id, "").strip().casefold()
    return force.group == focus.group and keyterm in map(str.casefold, force.carries)


def describe_focuses(build: Build, science: Entry, held: list[Entry]) -> list[str]:
    """Say which of the held Focuses apply to a force or, for a Focus, which of the held forces it applies to."""
    if is_focus(science) and (keyterm := build.keyterms.get(science.id)):
        forces = join_words(force.name for force in held if applies_to(build, science, force))
        return [f"Applies to {forces}" if forces else f"None of your {GROUPS[science.group]} forces carries {keyterm}"]
    if not science.carries:
        return []
    return [f"{focus.name} applies" for focus in held if is_focus(focus) and applies_to(build, focus, science)]


def show_focuses(build: Build, held: list[Entry]) -> None:
    """Mark where each Focus applies, and say beside its keyterm which keyterms the character's forces carry."""
    if not build.is_open:
        return
    for option in build.options("sciences"):
        if option.entry:
            option.facts = [*option.facts, *describe_focuses(build, option.entry, held)]
    for focus in filter(is_focus, held):
        carried = sorted({keyterm for force in held if force.group == focus.group for keyterm in force.carries})
        if carried:
            build.questions[f"keyterms.{focus.id}"].help = f"Your forces carry {join_words(carried)}."
