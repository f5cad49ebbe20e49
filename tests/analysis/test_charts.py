"""What charts plot is what their tables hold."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.figure import Figure
from matplotlib.text import Text

import lfsim
from lfsim.analysis.reports.fonts import drawable, families_for

HOW = {"seed": 1, "workers": 1, "summary_only": True}


def drawn(results, name):
    return results.chart(name, Figure().add_subplot())


def held(ax, kind):
    return [one for one in ax.containers if isinstance(one, kind)]


def whiskers(container):
    return np.array([ends[:, 0] for ends in container.lines[2][0].get_segments()])


def ticks(labels):
    return [label.get_text() for label in labels]


def test_bars_and_whiskers_stand_at_their_rates_beside_their_names():
    results = lfsim.run(games=600, **HOW)
    for name, label, value in (("by_strategy", "strategy", "win_rate"), ("by_condition", "condition", "share")):
        ax, table = drawn(results, name), results.table(name)
        (bars,), (errors,) = held(ax, BarContainer), held(ax, ErrorbarContainer)
        assert [bar.get_width() for bar in bars] == pytest.approx(table[value].tolist())
        assert whiskers(errors) == pytest.approx(table[["low", "high"]].to_numpy())
        assert ticks(ax.get_yticklabels()) == table[label].tolist()
        assert [bar.get_center()[1] for bar in bars] == pytest.approx(ax.get_yticks())


def test_a_sweeps_curves_pass_through_its_shares_over_the_baselines_levels():
    results = lfsim.sweep(vary={"goal_fire": [13, 10]}, games=300, **HOW)
    lines, table = drawn(results, "sweep_conditions").lines, results.table("sweep_conditions")
    for at, row in enumerate(results.summary["baseline"]["by_condition"]):
        shares = table[table["condition"] == row["condition"]].set_index("goal_fire")["share"]
        assert lines[at].get_xydata().tolist() == [[10, shares["10"]], [13, shares["13"]]]
        assert (lines[3 + at].get_ydata()[0], lines[3 + at].get_color()) == (row["share"], lines[at].get_color())


def test_settings_in_words_get_a_row_each_with_the_interval_that_decided():
    results = lfsim.sweep(vary={"start_rocks_3p": ["0/4/8", "1/2/3"]}, games=300, **HOW)
    ax, table = drawn(results, "sweep_seats"), results.table("sweep_seats")
    assert ticks(ax.get_yticklabels()) == ["0/4/8", "1/2/3"]
    for points, (_, rows) in zip(held(ax, ErrorbarContainer), table.groupby("seat"), strict=True):
        assert points.lines[0].get_xdata().tolist() == rows["difference"].tolist()
        assert whiskers(points) == pytest.approx(rows[["corrected_low", "corrected_high"]].to_numpy())


def test_a_heat_map_holds_each_matchup_and_none_against_itself():
    results = lfsim.tournament(["tree-rush", "adaptive", "random"], players=2, games=100, **HOW)
    ax, names = drawn(results, "matchups"), ["tree-rush", "adaptive", "random"]
    rates = results.table("matchups").pivot(index="strategy", columns="opponent", values="win_rate").loc[names, names]
    assert ticks(ax.get_yticklabels()) == names == ticks(ax.get_xticklabels())
    assert ax.collections[0].get_array().filled(-1).tolist() == np.where(np.eye(3), -1, rates).tolist()


@pytest.mark.parametrize(
    "play",
    [
        lambda: lfsim.run(games=600, **HOW),
        lambda: lfsim.run(games=60, fixed_seats=True, **HOW),
        lambda: lfsim.run(["adaptive"] * 2, games=60, settings={"round_cap": 1}, **HOW),
        lambda: lfsim.tournament(["tree-rush", "adaptive"], players=[2, 3], games=60, **HOW),
        lambda: lfsim.sweep(vary={"goal_fire": [9, 13], "goal_trees": [11]}, players=[2, 3], games=60, **HOW),
    ],
)
def test_no_two_charts_of_a_report_say_the_same(play):
    titles = [chart.title for exhibit in play()._contents.exhibits for chart in exhibit.charts]
    assert len(set(titles)) == len(titles) > 5


def test_a_name_is_drawn_in_a_font_that_has_it_or_given_a_key():
    # Of matplotlib's own fonts, STIX has the script letter. No font has the other two, which Unicode leaves unassigned.
    names = ["\U0001d49c", "\U00050001x", "\U00050010x"]
    for at, name in enumerate(names):
        Path(f"{at}.toml").write_text(f"strategy = 'tree-rush'\nname = '{name}'\nrisk = 0.{at + 3}", encoding="utf-8")
    results = lfsim.run([f"{at}.toml" for at in range(3)], games=60, **HOW)
    ax = drawn(results, "by_strategy")
    with warnings.catch_warnings(action="error"):
        ax.figure.draw_without_rendering()
    shown = ticks(ax.get_yticklabels())
    assert shown == list(map(drawable, names)) and shown[0] == names[0] and len(set(shown)) == 3
    assert all(
        text.get_fontfamily() == families_for(names[0]) for text in ax.findobj(Text) if text.get_text() == names[0]
    )
    (warning,) = results.summary["warnings"]
    assert all(f"{key[:-1]} for {name[0]}" in warning for key, name in zip(shown[1:], names[1:], strict=True))
