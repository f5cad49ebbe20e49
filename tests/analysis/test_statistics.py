"""The methods, against truths that are known."""

import re
from collections import Counter
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pytest

from lfsim.analysis.designing.changes import against_baseline, unevenness
from lfsim.analysis.measuring.compare.experiment import looks
from lfsim.analysis.measuring.compare.sequential import BETTER, NO_DIFFERENCE, UNDECIDED, WORSE, SequentialTest
from lfsim.analysis.measuring.pacing import tables
from lfsim.analysis.measuring.tournament import matchups
from lfsim.analysis.measuring.tournament.equilibrium import equilibrium
from lfsim.analysis.measuring.tournament.ratings import ratings
from lfsim.analysis.measuring.winners import claims_in, winners
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import NO_GIFT, Tally
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.intervals import z_for
from lfsim.analysis.stats.samples import Group, Sample
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.loading.player_spec import Player
from tests.playing import sample_of


def made_up(labels, outcomes):
    """A table whose games ended as told: for each seat, the goals by which it won, as bits."""
    tally, empty = Tally(), [0] * (4 - len(labels))
    tally.put(
        "outcome", [((*range(len(labels)), *empty, *goals, *empty, NO_GIFT), int(n)) for goals, n in outcomes.items()]
    )
    return Sample(Setup("", standard_rules(), tuple(Player(label, label) for label in labels)), tally)


def made_up_tournament(names, players, games, chances, generator):
    samples = []
    for labels in combinations_with_replacement(names, players):
        weights = np.array(chances(labels), float)
        counts = generator.multinomial(games, weights / weights.sum())
        samples.append(made_up(labels, dict(zip(map(tuple, np.eye(players, dtype=int)), counts, strict=True))))
    return Group("", samples)


def covers(table, truth):
    return ((table["low"] <= truth) & (truth <= table["high"])).tolist()


def test_shared_wins_double_conditions_and_unfinished_games_count_as_documented():
    group = Group("", [made_up("aab", {(1, 0, 0): 4, (0, 2, 6): 4, (0, 0, 0): 2})])
    assert wins.by_seat(group)["win_rate"].tolist() == [0.4, 0.2, 0.2]
    assert wins.by_condition(group)["share"].tolist() == [0.4, 0.3, 0.1]
    assert wins.by_strategy(group)[["games", "seats", "win_rate"]].to_numpy().tolist() == [[10, 20, 0.3], [10, 10, 0.2]]


def test_a_table_that_is_asked_for_again_has_its_own_interval_and_none_of_a_callers_changes():
    group = Group("", [made_up("aab", {(1, 0, 0): 6, (0, 2, 0): 4})])
    first = wins.by_seat(group)
    first.loc[0, "win_rate"] = 0.0
    assert wins.by_seat(group)["win_rate"].tolist() == [0.6, 0.4, 0.0]
    assert (wins.by_seat(group, 3.0)["high"] > first["high"]).all()


def test_totals_reconcile_across_all_tables():
    group = Group("", [sample_of(["tree-rush", "adaptive", "adaptive"], 2000, settings={"round_cap": 7})])
    finished = group.games - group.unfinished
    assert 0 < finished < 2000
    for name in (
        "by_strategy",
        "by_seat",
        "by_condition",
        "strategy_by_condition",
        "strategy_by_seat",
        "seat_by_condition",
    ):
        assert getattr(wins, name)(group)["wins"].sum() == pytest.approx(finished)
    assert (tables.margins(group)["games"].sum(), tables.game_length(group)["games"].sum()) == (finished, 2000)
    risk = tables.risk(group)
    assert (risk["seats"] * risk["win_rate"]).groupby(risk["measure"]).sum().tolist() == pytest.approx([finished] * 3)


def test_intervals_cover_the_truth_of_real_games():
    """A strategy seated twice beside its twin has a third of the wins per seat; a large run gives the rest."""
    names, hits = ["random", "random", "twin.toml"], Counter()
    Path("twin.toml").write_text('strategy = "random"')
    large = Group("", [sample_of(names, 200_000, seed=999)])
    truths = {
        wins.by_strategy: 1 / 3,
        wins.by_seat: wins.by_seat(large)["win_rate"],
        tables.mean_rounds: tables.mean_rounds(large)["mean"],
    }
    for seed in range(400):
        group = Group("", [sample_of(names, 150, seed)])
        for table, truth in truths.items():
            hits[table] += np.mean(covers(table(group), truth)) / 400
    assert all(0.925 < rate < 0.975 for rate in hits.values()), hits


def test_differences_and_unevenness_cover_the_truth():
    generator, changes, gaps = np.random.default_rng(1), [], []
    for _ in range(300):
        one, other = (
            Group(
                "",
                [made_up("ab", dict(zip([(1, 0), (2, 0), (4, 0)], generator.multinomial(300, shares), strict=True)))],
            )
            for shares in ([0.5, 0.3, 0.2], [0.3, 0.3, 0.4])
        )
        table = against_baseline("conditions", one, other)
        changes += ((table["difference_low"] <= [0.2, 0, -0.2]) & (table["difference_high"] >= [0.2, 0, -0.2])).tolist()
        gap = unevenness("conditions", one)
        gaps.append(not gap.excludes(1 / 6))
    assert 0.93 < np.mean(changes) < 0.97
    assert np.mean(gaps) >= 0.95


def test_ratings_recover_planted_strengths():
    generator, strength, hits = np.random.default_rng(2), {"a": 4, "b": 2, "c": 1}, []
    for _ in range(150):
        group = made_up_tournament("abc", 3, 200, lambda labels: [strength[label] for label in labels], generator)
        hits += covers(ratings(group), np.array([1, 0, -1]) * 400 * np.log10(2))
    assert 0.92 < np.mean(hits) < 0.98


def test_a_cycle_and_its_equilibrium_are_found():
    edge = {"ab": 0.6, "bc": 0.7, "ac": 0.4, "ad": 0.9, "bd": 0.9, "cd": 0.9}
    chances = lambda labels: [first := edge.get("".join(labels), 0.5), 1 - first]  # noqa: E731
    group = made_up_tournament("abcd", 2, 200_000, chances, np.random.default_rng(3))
    mix, gain = equilibrium(group)
    assert matchups.cycles(group, 3.0) == [["a", "b", "c"]]
    assert mix["weight"].tolist() == pytest.approx([0.5, 0.25, 0.25, 0], abs=0.01)
    assert all(covers(mix, [0.5, 0.25, 0.25, 0]))
    assert gain["gain"] < 1e-5 < gain["high"] < 0.005


def test_the_equilibrium_of_three_players_who_gain_by_being_the_odd_one_out():
    chances = lambda labels: [1 / labels.count(label) ** 2 for label in labels]  # noqa: E731
    group = made_up_tournament("ab", 3, 100_000, chances, np.random.default_rng(4))
    assert equilibrium(group)[0]["weight"].tolist() == pytest.approx([0.5, 0.5], abs=0.01)
    assert matchups.cycles(group, 3.0) == []


@pytest.mark.parametrize("truth, wrong", [(0.0, (BETTER, WORSE)), (0.03, (NO_DIFFERENCE, WORSE))])
def test_the_sequential_test_keeps_its_error_rates(truth, wrong):
    generator, test, verdicts = np.random.default_rng(5), SequentialTest(0.05, 0.05, 0.03, 1.0), Counter()
    for _ in range(2000):
        won = played = 0
        for games in looks(1_000_000):
            won, played = won + generator.binomial(games - played, (1 + truth) / 2), games
            if (verdict := test.verdict(2 * won / games - 1, games)) != UNDECIDED:
                break
        verdicts[verdict] += 1
    assert 0 < sum(verdicts[one] for one in wrong) <= 0.05 * 2000
    assert verdicts[UNDECIDED] == 0


def seat_findings(sample):
    group = Group("", [sample])
    return [one for one in winners([group], {}, z_for(tests=claims_in(group))).findings if one.startswith("Seat")]


def test_a_planted_seat_advantage_is_found_and_a_fair_table_shows_none():
    # Seat 1 starts just behind seat 2, ready to steal; seat 2 has nobody within reach.
    (finding,) = seat_findings(sample_of(["adaptive"] * 2, 3000, settings={"start_rocks": "11,0", "goal_trees": 5}))
    assert re.fullmatch(r"Seat 1 wins [5-9]\d% of games; a fair share is 50%\.", finding)
    generator, seats = np.random.default_rng(6), list(map(tuple, np.eye(4, dtype=int)))
    fair = [made_up("aaaa", dict(zip(seats, generator.multinomial(2000, [0.25] * 4), strict=True))) for _ in range(60)]
    for sample in fair:
        sample.tally.put("rounds", [((7, 1), 2000)])
    assert sum(bool(seat_findings(sample)) for sample in fair) <= 3
