import random
import shutil
from types import SimpleNamespace

import pytest

from lfsim.analysis.runs import executors
from lfsim.analysis.runs.chunk_store import Progress
from lfsim.analysis.runs.executors import Threads, _library_build
from lfsim.analysis.runs.pace import Pace
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.runs.tasks import Task, chunks_of, play_task
from tests.playing import ROOT, setup_of


def test_any_function_is_run_and_its_jobs_are_read_only_as_they_are_needed():
    jobs = ((number, 2) for number in range(10**9))
    with Threads(2) as executor:
        assert executor.map(pow, [(number, 2) for number in range(100)]) == [number**2 for number in range(100)]
        number, square = next(executor.each(pow, jobs))
        assert (square, next(jobs)[0]) == (number**2, 5)
        with pytest.raises(ZeroDivisionError):
            executor.map(divmod, [(1, 0)])


def test_a_long_task_gives_the_tally_and_the_parts_of_its_chunks():
    setup, games = setup_of(["random", "random"]), range(30, 350)
    whole = play_task(Task(setup, 0, 1, games, owner="mark", chunk_games=100))
    singly = [play_task(Task(setup, 0, 1, chunk, owner="mark")) for chunk in chunks_of(games, 100)]
    assert list(whole.parts) == [30, 100, 200, 300]
    assert whole.parts == {first: part for one in singly for first, part in one.parts.items()}
    assert whole.tally.counts == sum((one.tally for one in singly), Tally()).counts
    assert whole.sample == singly[0].sample


@pytest.mark.parametrize(
    "task_seconds, games, has_rows, chunks",
    [(0, 10**12, False, 1), (20, 10**12, False, 40), (20, 10**12, True, 16), (20, 3 * 10**7, False, 3)],
)
def test_tasks_grow_to_the_time_that_a_cluster_wants_once_one_is_measured(task_seconds, games, has_rows, chunks):
    pace = Pace(SimpleNamespace(cores=1000, task_seconds=task_seconds), [1, 1], games, 1000, has_rows)
    spans = pace.spans(0, [range(games)])
    assert next(spans) == range(1000)
    pace.note(SimpleNamespace(number=0, games=range(1000), seconds=0.5))
    assert next(spans) == range(1000, 1000 + 1000 * chunks)
    assert next(pace.spans(1, [range(500, games)])) == range(500, 1000 * chunks)


def test_progress_keeps_only_its_gaps_in_whatever_order_tasks_end():
    chunks, progress, left = list(chunks_of(range(995), 10)), Progress(), set(range(995))
    random.Random(1).shuffle(chunks)
    for chunk in chunks:
        progress, left = progress.plus(chunk, Tally(), (0, 0, 0)), left - set(chunk)
        assert {game for gap in progress.gaps(995) for game in gap} == left
    assert progress.done == (range(995),)


def test_a_worker_whose_trainer_differs_counts_as_another_lfsim_but_not_for_its_line_ends(here, monkeypatch):
    ours = _library_build()
    for package in ("simcore", "strategies", "analysis"):
        shutil.copytree(ROOT / package, here / package, ignore=shutil.ignore_patterns("__pycache__", "data"))
    monkeypatch.setattr(executors, "__file__", str(here / "analysis" / "runs" / "executors.py"))
    (trainer,) = here.rglob("trainer.py")
    source = trainer.read_text("utf-8")
    trainer.write_text(source, "utf-8", newline="\r\n")
    assert _library_build.__wrapped__() == ours
    trainer.write_text(source + "EDITED = True\n", "utf-8")
    assert _library_build.__wrapped__() != ours
