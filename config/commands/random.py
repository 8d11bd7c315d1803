"""`musterbook random`: whole random characters, one file a line."""

import argparse
import json
import os
import sys
from random import Random

HELP = "print random legal characters, one character file a line"
MOST = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="the game's id, as in a character file")
    parser.add_argument("--count", type=_count, default=1, metavar="N", help=f"how many, up to {MOST:,} (default: 1)")
    parser.add_argument("--seed", metavar="S", help="any text; the same seed gives the same characters")
    parser.add_argument("--archetype", metavar="A", help="such as medic (default: any)")
    parser.add_argument("--tier", metavar="T", help="such as mook, in a game that has tiers")
    parser.add_argument("--level", type=int, metavar="N", help="in a game that has levels (default: the first)")


def run(args: argparse.Namespace) -> int:
    from rulesets.core.generator import UnknownChoiceError, find_game, generate, tier_answers

    chance = Random(None if args.seed is None else os.fsencode(args.seed))
    try:
        game = find_game(args.game)
        answers = None if args.tier is None else tier_answers(game, args.tier)
        for _ in range(args.count):
            character = generate(game.id, chance, archetype=args.archetype, answers=answers, level=args.level)
            print(json.dumps(character.as_json()))
    except UnknownChoiceError as error:
        print(f"musterbook random: {error}", file=sys.stderr)
        return 2
    return 0


def _count(text: str) -> int:
    try:
        count = int(text)
    except ValueError:
        count = 0
    if not 1 <= count <= MOST:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {MOST:,}")
    return count
