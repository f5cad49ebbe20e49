"""Findings that a designer can read aloud."""

import re
from html import unescape
from pathlib import Path

import pytest

import lfsim
from lfsim.analysis.reports.phrases import in_points, percents
from lfsim.analysis.results import results_in

HOW = {"seed": 1, "workers": 1, "summary_only": True}


def test_a_run_opens_with_what_is_furthest_from_fair():
    assert lfsim.run(games=3000, **HOW).summary["findings"] == [
        "Seat 3 wins 42% of games; a fair share is 33%. Seat 1 wins only 28%.",
        "tree-rush wins 39% of its games; a fair share is 33%. lotus-engine wins only 24%.",
        "The trees goal decides 38% of games; a fair share is 33%. The flowers goal decides only 24%.",
        "A game lasts 7.2 rounds on average.",
    ]


@pytest.mark.parametrize(
    "line, verdict",
    [
        ("run adaptive random --decisions --games 200", "adaptive wins 100% of its games; a fair share is 50%."),
        ("tournament tree-rush adaptive --players 2,3 --games 600", "adaptive is the strongest strategy"),
        ("compare adaptive tree-rush", "adaptive is better than tree-rush. It wins 55% of their games"),
        ("sweep --vary goal_flowers=11 --games 1500", "goal_flowers=11 makes the routes most even."),
        ("balance --set goal_fire=6 --free goal_fire=9 --players 3 --games 400 adaptive --even conditions", "fix-1"),
        ("cards adaptive --only eagle --set animals.eagle.cost=1 --games 400", "the eagle is mispriced."),
        ("tune tree-rush --against adaptive --only risk --games 200", "Tuning makes no clear difference to tree-rush."),
    ],
)
def test_every_report_speaks_in_short_sentences_without_intervals(cli, line, verdict):
    summary = cli(f"{line} --seed 1 --workers 1 --no-report --json").json
    assert verdict in summary["findings"][0]
    told = " ".join(summary["findings"])
    assert not re.search(r"\d to [-+]?[\d.]+\)|\d\.\d\d|Elo points|points above", told)
    assert max(len(sentence.split()) for sentence in told.split(". ")) <= 22


@pytest.mark.parametrize(
    "rates, told",
    [
        ((0.422, 1 / 3), ["42%", "33%"]),
        ((0.504, 0.5), ["50.4%", "50.0%"]),
        ((0.5004, 0.5), ["50.04%", "50.00%"]),
        ((0.003, 0), ["0.3%", "0%"]),
        ((0.998,), ["99.8%"]),
    ],
)
def test_a_share_has_the_digits_that_tell_it_from_the_other(rates, told):
    assert percents(*rates) == told


def test_a_gap_has_the_digits_that_matter():
    assert list(map(in_points, (0.01, -0.0449, 0.0042))) == ["1 point", "4 points", "0.42 points"]


def test_a_page_opens_with_its_own_title_the_verdict_and_one_chart_and_has_no_backticks():
    results = lfsim.compare("expert", "random", settings={"bust_limit": 5}, games=48, **HOW)
    page = results.report().read_text(encoding="utf-8")
    opening = page[page.index("<h1>") : page.index("<nav>")]
    title, verdict = (unescape(re.search(rf"<{tag}>(.*)</", opening)[1]) for tag in ("h1", 'p class="verdict"'))
    assert title == "Is expert better than random?" and verdict.startswith(results.summary["findings"][0][:30])
    assert opening.count("<img") == page.count("<img") == 1
    assert "<code>lfsim train</code>" in opening and "`" not in page + results._repr_html_()


def test_a_variant_is_called_by_its_name():
    animals = ("wolf", "bat", "eagle", "raven", "bison", "loris", "cobra")
    Path("dear.toml").write_text("".join(f'"animals.{name}.cost" = 12\n' for name in animals))
    lfsim.run(games=100, out="before", **HOW)
    lfsim.run(games=100, rules="dear.toml", out="after", **HOW)
    for names, called in (([], "dear.toml"), (["Printed", "Dear cards"], "Dear cards")):
        contents = results_in(["before", "after"], names)._contents
        assert f"“{called}” makes 7 changes, which the first table lists." in contents.findings
        assert called in contents.title and called in contents.scope
        assert "animals." not in " ".join([contents.title, contents.scope, *contents.told])


def test_advice_is_given_only_where_it_applies():
    Path("mine.py").write_text("from lfsim.strategy import Expert\nclass Mine(Expert):\n    pass\n")
    assert "check these findings" not in lfsim.run(["mine.py", "random"], games=4, **HOW).summary["scope"]
    assert "check these findings" in lfsim.run(["adaptive", "random"], games=4, **HOW).summary["scope"]
    assert "route's share" not in lfsim.compare("expert", "random", games=4, **HOW).summary["scope"]
    far = {"settings": {"bust_limit": 5}, "games": 2, **HOW}
    assert "retrain" not in lfsim.run(["expert"] * 2, **far).summary["warnings"][0]
    assert "retrain" in lfsim.sweep(["expert"] * 2, vary={"goal_fire": [11]}, **far).summary["warnings"][0]
    searched = lfsim.balance("adaptive", free={"goal_fire": [30]}, players=3, games=100, **HOW).summary["findings"][0]
    assert "free" in searched and "size" not in searched and "changes" not in searched
