from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lfsim
from lfsim.analysis.runs.habit_tally import habit_tally
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.intervals import Z95
from lfsim.simcore import decision_log
from lfsim.simcore.decision_log import logs_of

LINEUP = ["random", "tree-rush", "random"]
RULES = {"actions": "optional", "bonus_actions": "optional", "first_seat": "random", "start_fragments": 1}
POSITION = """round = 3\n[[seats]]\nforest = {b2 = "3-sun"}\nline = ["bear"]\n[[seats]]\nforest = {d2 = "3-water"}"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("habits") / "run"
    return lfsim.run(LINEUP, games=300, seed=5, settings=RULES, decisions=True, sample=300, out=out, workers=1)


def test_every_decision_is_counted_and_the_games_are_the_same(run):
    (tally,) = (progress.tally for progress in Run.load(run.folders[0]).store.progress)
    forced, rows = run.table("habit_forced"), run.decisions()
    assert forced["decisions"].sum() == tally.counts["decisions"]["0"] == len(rows)
    assert forced["times"].sum() == (rows["options"] == 1).sum() > 0
    plain = lfsim.run(LINEUP, games=300, seed=5, settings=RULES, workers=1)
    assert plain.games().equals(run.games())
    assert "habits" not in plain.table_names
    with pytest.raises(lfsim.InputError, match="sample"):
        plain.decisions()


@pytest.mark.parametrize("game", [0, 251, 299])
def test_the_rows_tell_the_game_that_show_tells(run, game):
    record, rows = lfsim.show(run.folders[0], game, record=True).summary, run.decisions().query("game == @game")
    draws = rows[rows["decision"] == "draw"]
    told = [f"{row.seat} {row.choice}" + f" {row.drawn}" * (row.choice == "draw") for row in draws.itertuples()]
    assert told == [event for event in record["events"] if event.split()[1] in ("draw", "stop", "discard")]
    planted = [word for event in record["events"] if " plant " in event for word in event.split()[2:]]
    assert rows.query("decision in ('plant', 'place')")["choice"].tolist() == planted
    seats, stored = rows.groupby("seat").first(), run.games().query("game == @game")
    assert seats["strategy"].tolist() == record["strategies"]
    assert seats["win_share"].tolist() == stored["win_share"].tolist()
    assert rows["step"].tolist() == list(range(1, len(rows) + 1))


def test_the_tables_are_the_counts_of_the_rows(run):
    rows = run.decisions()
    rows["order"] = rows.groupby(["game", "seat", "decision"]).cumcount() + 1
    rows["round"] = rows["round"].clip(upper=20)
    for name, where, keys, column in (
        ("opening", "decision == 'action' and round == 1", ["seat", "order"], "action"),
        ("trees", "decision == 'plant'", ["order"], "tree"),
        ("cells", "decision == 'place'", ["order"], "cell"),
        ("first_cards", "decision == 'attract' and order == 1", [], "card"),
        ("actions", "decision == 'action'", ["round"], "action"),
    ):
        table = run.table(f"habit_{name}").query("times > 0").set_index(["strategy", *keys, column])
        assert table["times"].to_dict() == rows.query(where).groupby(["strategy", *keys, "choice"]).size().to_dict()
    firsts = rows.query("decision == 'attract' and order == 1")
    assert run.table("habit_first_cards")["decisions"].sum() == firsts["options"].sum()
    risky = rows.query("strategy == 'tree-rush' and fragments == 0 and 0.4 < bust_chance <= 0.5")
    table = run.table("habit_drawing").query("strategy == 'tree-rush' and fragments == '0' and bust_chance == '41–50%'")
    assert dict(zip(table["choice"], table["times"], strict=True)) == Counter(risky["choice"])


def test_the_random_players_known_habits_are_found(run):
    table = run.table("habit_drawing").query("strategy == 'random' and choice == 'stop'")
    risky = table[~table["bust_chance"].isin(["none", "busted"]) & (table["decisions"] > 200)]
    assert len(risky) > 10
    assert ((risky["low"] < 0.5) & (risky["high"] > 0.5)).mean() > 0.8
    assert table.query("bust_chance == 'busted'").set_index("fragments")["share"][["0", "1"]].tolist() == [1, 0]


def test_an_interval_is_as_wide_as_the_spread_between_games(run):
    widened = []
    for row in run.table("habit_forced").query("times > 100 and share < 0.9").itertuples():
        rows = run.decisions().query("strategy == @row.strategy and decision == @row.decision")
        games = (rows["options"] == 1).groupby(rows["game"]).agg(["sum", "size"])
        error = np.sqrt(((games["sum"] - row.share * games["size"]) ** 2).sum()) / len(rows)
        if_independent = np.sqrt(row.share * (1 - row.share) / len(rows))
        assert row.games == len(games)
        assert row.high - row.low == pytest.approx(2 * Z95 * max(error, if_independent), rel=0.02)
        widened.append(error / if_independent)
    assert max(widened) > 1.1


def test_counts_add_up_over_sittings_and_pools_in_any_order(run):
    lfsim.run(LINEUP, games=130, seed=5, settings=RULES, decisions=True, summary_only=True, out="parts", workers=1)
    parts = lfsim.run(out="parts", resume=True, games=300, sample=7, workers=1)
    assert parts.table("habit_trees").equals(run.table("habit_trees"))
    assert parts.decisions().equals(run.decisions().query("game < 7"))
    other = lfsim.run(sorted(LINEUP, reverse=True), games=40, seed=6, settings=RULES, decisions=True, workers=1)
    tables = [one.table("habit_forced") for one in (lfsim.load("parts", *other.folders), parts, other)]
    pooled, apart = (pd.concat(some).groupby("strategy")["decisions"].sum() for some in (tables[:1], tables[1:]))
    assert pooled.equals(apart)
    with pytest.raises(lfsim.InputError, match="decisions was True"):
        lfsim.run(out="parts", resume=True, decisions=False)


def test_games_too_long_for_one_journal_are_followed_in_parts(run, monkeypatch):
    (setup,) = Run.load(run.folders[0]).manifest.setups

    def counts(overflows):
        chunk = setup.chunk(5, range(3, 12))
        journal = chunk.keep_journal()
        chunk.play()
        if overflows:
            monkeypatch.setattr(decision_log, "JOURNAL_STEPS", journal.length)
        return habit_tally(logs_of(chunk, journal), setup.labels, setup.rules).counts

    assert counts(False) == counts(True)


def test_games_from_a_position_are_followed_from_there():
    Path("position.toml").write_text(POSITION)
    run = lfsim.run(["random", "random"], from_="position.toml", games=20, seed=1, decisions=True, sample=20, workers=1)
    (tally,) = (progress.tally for progress in Run.load(run.folders[0]).store.progress)
    rows, record = run.decisions(), lfsim.show(run.folders[0], 19, record=True).summary
    assert len(rows) == tally.counts["decisions"]["0"]
    drawn = [event.split()[2] for event in record["events"] if " draw " in event]
    assert rows.query("game == 19")["drawn"].dropna().tolist() == drawn
    assert run.table("habit_trees")["order"].min() == 2


def test_the_report_draws_the_tables_and_says_that_they_only_describe(run, cli):
    from matplotlib.figure import Figure

    ax = run.chart("habit_trees_2", Figure().add_subplot())
    first = run.table("habit_trees").query("strategy == 'tree-rush' and order == 1")
    assert ax.collections[0].get_array()[:, 0].tolist() == first["share"].tolist()
    printed = cli("run random random --games 3 --decisions --no-report --workers 1").out
    assert "need not be what wins" in printed
