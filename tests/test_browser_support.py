"""Keep out of the pages' source what the oldest supported browsers lack. docs/developers/browsers.md names those.

The versions are Safari's, from MDN's browser-compat-data. Listed is what would break a page, and not what an old
browser merely ignores, such as `field-sizing`.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

NEW_CSS = {
    r"light-dark\(": "17.5: set a variable in frame.css, for light and for dark",
    r"color-mix\(|\(from ": "16.2: use --wash and its kin, or put it under @supports",
    r"@media[^{]*[<>]": "16.4: write min-width or max-width",
    r"@container[^{]*(<|max-)": "16: make the narrow layout the default, and query min-width",
    r"\d(cq[whib]|cqmin|cqmax)\b": "16: put it under @container",
    r"\dr?lh\b": "16.4: use em",
    r"&|@scope": "16.5: do not nest rules",
    r"@property|@starting-style|allow-discrete": "16.4 and later: use an animation",
    r"(?<!\\):(popover-open|user-invalid|user-valid|open|modal|dir)\b": "15.6 and later: the whole rule is dropped",
    r"\bsubgrid\b|overflow(-[xy])?: clip": "16",
    r"position-(area|anchor)|anchor(-name|\()": "26: put it under @supports",
    r"text-decoration: \w+ [^;}]": "26.2: write text-decoration-line, -style and so on",
    r'(?<!"; )content: "[^"]*" /': "17.4: put a plain `content` before it",
    r"(?<!-webkit-user-select: none; )(?<!-)user-select: none": "never: put -webkit-user-select before it",
}
NEW_JAVASCRIPT = {
    r"AbortSignal\.(timeout|any)": "16: use an AbortController",
    r"new FormData\([^()]*,": "16.4: append the button's name and value",
    r"\.requestSubmit\(": "16: click the button",
    r"(query|[pP]arams)\.size\b": "17: URLSearchParams has no size",
    r"\(\?<[=!]": "16.4: a lookbehind stops the whole script",
    r"\bstatic \{": "16.4: a static block stops the whole script",
    r"\.(toSorted|toReversed|toSpliced|with)\(": "16: copy the array first",
    r"\.(groupBy|withResolvers|fromAsync|canParse|checkVisibility)\(|URL\.parse\(": "16.4 and later",
    r"\.(union|intersection|difference|isSubsetOf|isSupersetOf)\(": "17",
    r"\.(keys|values|entries)\(\)\.(map|filter|find|some|every|forEach|toArray)\(": "18.4: spread the iterator first",
    r"(?<!\?\.)\b(requestIdleCallback|startViewTransition|moveBefore|setHTMLUnsafe)\(": "17.4 and later",
    r"\bscrollend\b|\bnavigation\.\w|\bscheduler\.\w|\bcookieStore\b": "18.4 and later",
    r"crypto\.(randomUUID|subtle)|navigator\.locks": "never over plain HTTP, which --lan serves",
}
NEW_HTML = {
    r"\b(commandfor|closedby|shadowrootmode)=|popover=\"hint|type=\"importmap": "16.4 and later",
    r'\bid="matches"': "17: the popover polyfill would call that element as window.matches",
    r"<search\b": '17: write role="search"',
}
# What stands under one of these is for newer browsers alone. Such a block may hold two levels of braces.
GUARDED = re.compile(r"@(supports|container \(min-)[^{]*\{([^{}]|\{([^{}]|\{[^{}]*\})*\})*\}")
COMMENT = re.compile(r"/\*.*?\*/|(?<!\S)// [^\n]*", re.DOTALL)


def find_new_features(source, features):
    source = GUARDED.sub("", COMMENT.sub("", source))
    return [
        f"{found[0]!r} needs Safari {advice}"
        for pattern, advice in features.items()
        for found in re.finditer(pattern, source)
    ]


@pytest.mark.parametrize(
    ("patterns", "features"),
    [
        (["static/css/*.css", "rulesets/*/static/theme.css"], NEW_CSS),
        (["static/js/*.js", "templates/**/*.js"], NEW_JAVASCRIPT),
        (["templates/**/*.html", "templates/**/*.jinja"], NEW_HTML),
    ],
    ids=["css", "javascript", "html"],
)
def test_the_source_uses_nothing_too_new(patterns, features):
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert paths
    found = [f"{path.name}: {use}" for path in paths for use in find_new_features(path.read_text("utf-8"), features)]
    assert not found, "\n".join(found)


def test_a_new_feature_is_allowed_only_inside_its_guard():
    rule = "a { color: color-mix(in srgb, red, blue); }"
    guarded = f"@supports (color: color-mix(in srgb, red, red)) {{ {rule} }}"
    assert len(find_new_features(f"{guarded} {rule}", NEW_CSS)) == 1
