"""Rules for the source as a whole."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
NAMED_BY_DJANGO = {"Command", "Meta", "Migration"}


def test_no_class_name_is_defined_twice():
    places = defaultdict(list)
    for package in ("characters", "config", "rulesets"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ClassDef) and node.name not in NAMED_BY_DJANGO:
                    places[node.name].append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert "Character" in places
    assert {name: found for name, found in places.items() if len(found) > 1} == {}
