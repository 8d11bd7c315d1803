"""How Psi Morphs' choices look in the wizard."""

from collections.abc import Mapping

from rulesets.core.build import Build
from rulesets.core.questions import Menu, Option, menu_of
from rulesets.psi_morphs.data import GROUPS

HINTS = {
    "agility": "Speed and footwork",
    "dexterity": "Aim and fine work",
    "resilience": "Each point above 1 is a hit point",
    "strength": "Each point above 3 is a hit point",
    "intelligence": "Feeds Force Points and bonus sciences",
    "willpower": "Feeds Force Points, ISPs and hit points",
    "combat": "Weapons and dodging",
    "negotiating": "Winning people over",
    "psi_atom": "Forces that work on psi atoms",
    "psi_energy": "Forces that shape energy",
    "misc_mental": "Any other work of the mind",
    "misc_physical": "Any other work of the body",
}


def rank_menu(names: Mapping[str, str]) -> Menu[str]:
    return menu_of(names, lambda key: Option(key, names[key], HINTS[key]))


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
