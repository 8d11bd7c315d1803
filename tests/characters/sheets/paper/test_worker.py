import multiprocessing

from characters.sheets.paper import Paper, Printed, render_party
from characters.sheets.paper.worker import render_in_worker
from tests.characters.sheets.paper import renderers
from tests.characters.sheets.paper.reading import Reading
from tests.characters.sheets.paper.samples import small


def run(render, keep_going):
    return render_in_worker(render, [Printed(small("ail"))] * 2, Paper(), "Two", keep_going)


def test_the_worker_reports_each_character_before_it_gives_the_pdf():
    reports = []
    pdf = run(render_party, lambda done: reports.append(done) or True)
    assert list(dict.fromkeys(reports)) == [0, 1, 2]
    assert len(Reading(pdf).pages) == 3


def test_a_worker_that_dies_gives_nothing():
    assert run(renderers.die, lambda done: True) is None


def test_a_worker_that_is_stopped_is_killed():
    assert run(renderers.hang, lambda done: False) is None
    assert multiprocessing.active_children() == []


def test_a_finished_worker_leaves_no_temporary_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert run(render_party, lambda done: True)
    assert list(tmp_path.iterdir()) == []
