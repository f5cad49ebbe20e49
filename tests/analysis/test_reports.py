import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import lfsim
from tests.playing import stored_games

AWKWARD = ["<b>$x$</b>", "=1+1", "$\\frac{$ <script>alert(1)</script>"]


def awkward_lineup():
    for at, name in enumerate(AWKWARD):
        Path(f"{at}.toml").write_text(f"strategy = 'tree-rush'\nname = '{name}'\nrisk = 0.{at + 3}")
    return [f"{at}.toml" for at in range(3)]


def test_the_tables_agree_with_the_stored_rows():
    results = lfsim.run(games=3000, seed=2, out="run")
    rows = results.games()
    by_strategy = results.table("by_strategy").set_index("strategy")["win_rate"].to_dict()
    assert by_strategy == pytest.approx(rows.groupby("strategy")["win_share"].mean().to_dict())
    conditions = rows[["met_trees", "met_fire", "met_flowers"]]
    shares = conditions.mul(rows["win_share"] / conditions.sum(axis=1).clip(lower=1), axis=0).sum() / 3000
    assert results.table("by_condition")["share"].tolist() == pytest.approx(shares.tolist())
    assert rows.groupby(["strategy", "seat"]).size().tolist() == [1000] * 9
    risk = results.table("risk").query("measure == 'busts' and count == '1'")
    assert risk["win_rate"].item() == pytest.approx(rows.query("busts == 1")["win_share"].mean())


def test_runs_that_belong_together_are_pooled_whatever_order_they_were_typed_in():
    lfsim.run(["tree-rush", "random"], games=300, seed=1, out="a")
    lfsim.run(["random", "tree-rush"], games=200, seed=2, out="b", summary_only=True)
    both = lfsim.load("a", "b")
    assert both.summary["games"] == 500
    assert both.table("by_strategy").set_index("strategy")["win_rate"]["tree-rush"] > 0.9
    trees = both.table("scores_by_round").query("score == 'trees' and round == 5").set_index("strategy")["mean"]
    assert trees["tree-rush"] > trees["random"] + 2


def test_one_seeds_games_count_once_and_different_rules_are_never_pooled():
    for folder, games, settings in (("few", 100, {}), ("more", 300, {}), ("other", 50, {"goal_fire": 13})):
        lfsim.run(games=games, seed=1, settings=settings, out=folder)
    summary = lfsim.load("few", "more", "other", "more").summary
    assert [(group["group"], group["games"]) for group in summary["groups"]] == [
        ("the standard rules", 300),
        ("goal_fire=13", 50),
    ]
    assert "counted once" in summary["warnings"][0]


def test_ten_games_give_wide_intervals_and_no_findings(cli):
    summary = cli("run tree-rush random --games 10 --seed 1 --json --out run").json
    assert summary["findings"] == []
    assert summary["by_strategy"][0]["low"] < 0.75
    assert "no difference that chance could not explain" in Path("run/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "line",
    [
        "run --set round_cap=1",
        "tournament --players 2",
        "sweep --vary round_cap=1,2",
        "cards --only wolf,bat,bison,3-sun",
        "balance random --free goal_fire=9",
        "compare random random",
    ],
)
def test_one_game_makes_a_report(cli, line):
    summary = cli(f"{line} --games 1 --seed 1 --json").json
    assert Path(summary["report"]).is_file()
    assert summary["findings"] == [] or summary["verdict"] == "undecided"


def test_fixed_seats_and_unfinished_games_are_warned_of():
    summary = lfsim.run(games=2000, seed=1, fixed_seats=True, settings={"round_cap": 6}).summary
    assert [
        word in warning for word, warning in zip(("confounded", "unfinished"), summary["warnings"], strict=True)
    ] == [True] * 2
    assert not any("seat" in finding.lower() for finding in summary["findings"])
    assert sum(row["win_rate"] for row in summary["by_seat"]) == pytest.approx(1 - summary["unfinished"] / 2000)


def test_users_names_stay_text_and_every_chart_has_its_files():
    results = lfsim.run(awkward_lineup(), games=300, seed=1, out="run")
    page = results.report().read_text(encoding="utf-8")
    assert "<b>$x$" not in page and "<script>" not in page and "&lt;b&gt;$x$&lt;/b&gt;" in page
    assert pd.read_csv("run/tables/by_strategy.csv")["strategy"].tolist() == [AWKWARD[0], "'=1+1", AWKWARD[2]]
    assert set(stored_games("run")["strategy"]) == set(AWKWARD)
    for name in results.chart_names:
        assert all(Path(f"run/tables/{name}.{kind}").stat().st_size > 50 for kind in ("csv", "png", "svg"))
        ax = results.chart(name, Figure().add_subplot())
        ax.figure.draw_without_rendering()
        assert ax.get_title() and ax.get_xlabel()
    labels = results.chart("by_strategy", Figure().add_subplot()).findobj(Text)
    assert [text.get_parse_math() for text in labels if text.get_text() == AWKWARD[0]][:1] == [False]


def test_a_report_overwrites_no_other_files(cli):
    lfsim.run(games=10, seed=1, out="run")
    Path("mine").mkdir()
    Path("mine/report.html").write_text("my own")
    assert cli("report run --out mine").status == 2
    assert Path("mine/report.html").read_text() == "my own"


def test_the_api_names_what_it_lacks():
    with pytest.raises(lfsim.InputError, match="Did you mean 'by_seat'"):
        lfsim.run(games=10).table("by_seats")
    with pytest.raises(lfsim.InputError, match="`games` must be"):
        lfsim.run(games=0)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_pages_load_in_a_browser_with_no_error_request_or_sideways_scroll(cli):
    from playwright.sync_api import sync_playwright

    assert cli("tournament --players 2 --games 100 --seed 1 --out run", *awkward_lineup()).status == 0
    assert cli("show run 0 --table 1 --html game.html").status == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for path, width in (("run/report.html", 1280), ("run/report.html", 375), ("game.html", 375)):
            page, noticed = browser.new_page(viewport={"width": width, "height": 800}), []
            for event in ("console", "pageerror", "dialog", "request"):
                page.on(event, lambda what, noticed=noticed: noticed.append(getattr(what, "url", str(what))))
            page.goto(Path(path).resolve().as_uri())
            assert [what for what in noticed if not re.match("data:", what)] == [Path(path).resolve().as_uri()]
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert AWKWARD[0] in page.text_content("body")


def test_a_run_prints_its_findings_first_and_at_most_forty_lines_of_tables(cli):
    line = "run tree-rush fire-extinguisher lotus-engine adaptive --games 500 --seed 1 --no-report"
    brief, whole = (cli(line, *more).out.splitlines() for more in ([], ["--all"]))
    assert brief[1].startswith("Findings") and max(map(len, brief + whole)) <= 100
    assert brief.index("--all prints the rest.") - brief.index("") <= 40
    assert "Game length" in whole and "Game length" not in brief


def test_a_lone_strategy_is_not_set_against_itself(cli):
    out = cli("run adaptive adaptive adaptive --games 100 --seed 1 --no-report --all --out run").out
    results = lfsim.load("run")
    assert "33.3% (" not in out and "by strategy" not in out
    assert [name for name in results.chart_names if "strategy" in name] == []
    assert results.table("by_strategy")["win_rate"].tolist() == pytest.approx([1 / 3])


def test_a_report_replaces_only_what_it_wrote_and_nobody_changed(cli):
    assert cli("compare adaptive random --seed 1 --out run").status == 0
    theirs = {"tables/mine.csv": "a", "tables/mine.png": "b", "tables/comparison.svg": "c", "report.html": "d"}
    for name, text in theirs.items():
        Path("run", name).write_text(text)
    assert cli("report run --json").json["report"] == str(Path("run/report-2.html"))
    assert cli("report run --no-report").status == 0
    assert {name: Path("run", name).read_text() for name in theirs} == theirs
    assert not Path("run/tables/comparison.png").exists() and not Path("run/report-2.html").exists()


def test_a_report_that_no_ledger_knows_is_moved_aside_whole(cli):
    assert cli("compare adaptive random --seed 1 --out run").status == 0
    Path("run/.written.json").unlink()
    Path("run/tables/mine.png").write_text("mine")
    assert cli("report run --no-report").status == 0
    assert {path.name for path in Path("run/tables").iterdir()} == {"comparison.csv", "mine.png"}
    assert {path.suffix for path in Path("run/earlier").rglob("*.*")} == {".html", ".csv", ".png", ".svg"}
