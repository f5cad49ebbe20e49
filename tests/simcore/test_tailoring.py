"""The loop that is compiled again for one line-up and one set of rules."""

import numpy as np
import pytest

from lfsim.analysis.runs.tasks import long_setups
from lfsim.simcore import chunks
from lfsim.simcore.engine.batch import play_batch
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.tailoring import linker
from lfsim.simcore.tailoring import tailor as tailoring
from tests.playing import setup_of

VARIANT = {"goal_fire": 9, "laps": True, "actions": "optional", "fragment_effect": "discard-or-ignore"}


@pytest.fixture(autouse=True)
def tailor(here, monkeypatch):
    """Nothing has been built, and nothing is left in the user's cache."""
    monkeypatch.setattr(tailoring.LoopSpec, "path", property(lambda spec: here / f"{hash(spec)}.tailored"))
    monkeypatch.setattr(chunks, "_tailor", tailoring.Tailor())
    return chunks._tailor


def test_it_is_built_in_the_background_and_plays_the_same_games(tailor):
    names = ["adaptive", "random", "tree-rush"]
    setup = setup_of(names, VARIANT, handicap=Handicap("animals", "wolf", barred=True), count_usage=True)
    general, tailored = (setup.chunk(1, range(2000)) for _ in range(2))
    assert not general.tailor(may_build=False) and tailor._builder is None
    assert not general.tailor(may_build=True)
    tailor._builder.join()
    assert tailored.tailor(may_build=False)
    first, second = general.play(), tailored.play()
    assert all(np.array_equal(first.columns[name], second.columns[name]) for name in first.columns)
    assert (first.usage, first.decisions, first.by_round.tolist()) == (
        second.usage,
        second.decisions,
        second.by_round.tolist(),
    )

    tailored.rewind(range(5))
    tailored.stop()
    assert tailored.play() is None
    for another in (setup_of(names, count_usage=True), setup_of(names, VARIANT), setup_of(names[:2], VARIANT)):
        assert not another.chunk(1, range(1)).tailor(may_build=False)
    path = general.loop_spec().path
    path.write_bytes(path.read_bytes()[:-1])
    assert tailoring.Tailor().ready(general.loop_spec()) is None


def test_the_known_fields_are_really_constants_and_no_call_by_address_is_left():
    spec = setup_of(["random"] * 2).chunk(1, range(1)).loop_spec()
    text = str(play_batch.compiled.library._get_module_for_linking())
    known = linker._with_fields_known(text, dict(spec.fields), dict(spec.links))
    assert all(f', ptr @"{name}"' in known for name, _ in (*spec.fields, *spec.links))
    assert "call i32 @numbered_hook(" in linker._with_hooks_inlined(known, ["one"])


def test_a_failed_build_leaves_the_general_loop(tailor, monkeypatch):
    monkeypatch.setattr(linker, "__name__", "missing")
    chunk = setup_of(["random"] * 2).chunk(1, range(5))
    chunk.tailor(may_build=True)
    tailor._builder.join()
    assert not chunk.tailor(may_build=True)
    assert chunk.play().columns["rounds"].min() > 0


def test_slow_strategies_and_short_runs_get_none():
    assert setup_of(["search", "random"]).chunk(1, range(1)).loop_spec() is None
    standard, changed = setup_of(["random"] * 2), setup_of(["random"] * 2, {"goal_fire": 9})
    assert long_setups([(standard, 100_000)], 1) == [False]
    assert long_setups([(standard, 100_000), (standard, 100_000)], 1) == [True, True]
    assert long_setups([(standard, 2_000_000), (changed, 500_000)], 1) == [True, False]
