"""Every step of every game at six sizes: nothing is covered, pinned bars are small, and nothing scrolls sideways."""

import json
import re
from random import Random

import pytest

from rulesets.core.game import games
from rulesets.core.generator import fill, generate
from rulesets.core.ready_made import ready_made
from tests.browser.driver import GAME_NAMES, open_step, sign_up

SIZES = ((360, 740), (390, 844), (820, 1180), (1280, 720), (1366, 768), (1920, 1080))
FIND_FAULTS = """async () => {
  const faults = new Set();
  const describe = (element) => element.id || element.outerHTML.slice(0, 80);
  const shown = (selector, root) => [...root.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  // The script hears of a scroll after the next frame, so its answer shows in the frame after that.
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const settle = () => nextFrame().then(nextFrame);
  const step = document.getElementById("step");
  for (const fold of step.querySelectorAll("details")) fold.open = true;
  scrollTo(0, 0);
  await settle();

  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.add("It scrolls sideways");

  const column = step.getBoundingClientRect();
  let pinned = 0;
  for (const bar of shown("*", document.body)) {
    if (!["sticky", "fixed"].includes(getComputedStyle(bar).position)) continue;
    const boxes = [bar, ...shown("*", bar)].map((each) => each.getBoundingClientRect());
    if (boxes[0].right <= column.left || boxes[0].left >= column.right) continue;
    pinned += Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  }
  if (pinned > innerHeight / 4) faults.add(`Pinned bars take ${pinned} px`);

  const isOnTop = (control) => {
    const box = control.getClientRects()[0];
    return control.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
  };
  for (const onward of shown(".onward", step)) if (!isOnTop(onward)) faults.add("The way onward is out of reach");

  // A control is scrolled to each edge in turn, as the Tab key would bring it there.
  for (const control of shown("a:not(.to-fixes), button, input, select, textarea, summary", step)) {
    for (const block of ["start", "end"]) {
      control.scrollIntoView({ block });
      if (!isOnTop(control)) await settle();
      if (!isOnTop(control)) faults.add(`${describe(control)} is covered`);
    }
    if (faults.size > 3) break;
  }
  return [...faults];
}"""


def make_veteran(game):
    """Return a character with a career, or with no advancement in its game a whole one."""
    if game == "ad-astra":
        return generate(game, Random(1), level=4)
    first = next(iter(ready_made(games()[game]).values()))
    if game == "cradle":
        return fill(first.with_advances([{"xp": 120}]), Random(1))
    if game == "ail":
        # An award that makes a Mook a Hero brings the most budgets to one page. It is overspent, to add an error.
        mook = generate(game, Random(1), answers={"cp": 25})
        return mook.with_advances([{"cp": 75, "buy": ["stat:senses"] * 7 + ["skill:drive"] * 6}])
    return first


def import_character(page, document):
    page.goto("/data/")
    file = {"name": "veteran.json", "mimeType": "application/json", "buffer": json.dumps(document.as_json()).encode()}
    page.get_by_label("A character file or an archive").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/characters/**")


def find_faults(page):
    faults = []
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        faults += [f"{page.url} at {width}x{height}: {fault}" for fault in page.evaluate(FIND_FAULTS)]
    return faults


@pytest.mark.parametrize("is_veteran", [False, True], ids=["new", "veteran"])
@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_step_can_be_used_at_every_size(new_page, game, is_veteran):
    # A touch screen gets the larger controls, which are the harder to fit.
    page = new_page(has_touch=True)
    sign_up(page)
    if is_veteran:
        import_character(page, make_veteran(game))
    else:
        page.goto(f"/new/{game}/")
        page.get_by_role("button", name="Follow Medic").click()
        page.wait_for_url("**/build/concept/")
    open_step(page, "concept")
    faults = []
    for key in page.locator("#steps .stop").evaluate_all("(stops) => stops.map((stop) => stop.value.slice(3))"):
        open_step(page, key)
        faults += find_faults(page)
    if is_veteran and games()[game].advance:
        for path in ("advance/1/", "advance/plan/"):
            page.goto(re.sub(r"(/characters/[^/]+/).*", rf"\1{path}", page.url))
            faults += find_faults(page)
    assert not faults, "\n".join(faults)
