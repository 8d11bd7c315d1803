import json

import pytest

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from tests.server import run_command
from tests.support import CASES, cases

every_case = pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{path.stem}: {case['case']}")
        for path in sorted(CASES.glob("*.jsonl"))
        for case in cases(path.stem)
    ],
)


def agrees(report, case):
    assert report["legal"] == case["legal"], report["problems"]
    assert {key: report["values"].get(key) for key in case["values"]} == case["values"]


@every_case
def test_a_case_has_its_verdict_and_numbers(case):
    agrees(evaluate(from_json(case["character"])).as_json(), case)


@every_case
def test_the_check_command_gives_a_case_its_verdict_and_numbers(case, tmp_path, capsys):
    path = tmp_path / "case.json"
    path.write_text(json.dumps(case["character"]))
    assert run_command(["check", "--json", str(path)]) == (0 if case["legal"] else 1)
    agrees(json.loads(capsys.readouterr().out), case)
