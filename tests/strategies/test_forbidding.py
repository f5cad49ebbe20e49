"""`never=`: choices that are forbidden to a strategy."""

from pathlib import Path

import pytest

import lfsim
from lfsim import InputError
from lfsim.strategy import ATTRACT, Strategy
from tests.playing import setup_of, traces


def choices(player, games=40):
    """Its real ones, and those that it could have been spared."""
    rows = lfsim.run([player, "adaptive"], games=games, seed=1, sample=games, workers=1).decisions()
    return rows.query("strategy != 'adaptive'")


@pytest.mark.parametrize("name", ["random", "tree-rush", "expert"])
def test_any_strategy_does_without_what_is_forbidden(name):
    banned = ["beaver", "3-sun", "b2", "move", "discard"]
    free = choices(name).query("options > 1")["choice"]
    held = choices(f"{name}:never=Beaver + 3-Sun+b2+move+discard").query("options > 1")["choice"]
    assert set(banned) <= set(free)
    # Now and then every option is forbidden.
    assert held.isin(banned).sum() <= 0.02 * free.isin(banned).sum()


def test_a_first_choice_is_forbidden_only_once():
    rows = choices("expert-1:never=first b2+first plant")
    cells = rows.query("decision == 'place'").groupby("game")["choice"]
    assert "b2" not in set(cells.first()) and "b2" in set(cells.nth(1))
    plantings = rows.query("decision == 'action' and choice == 'plant' and options > 1")
    assert plantings["round"].min() == 2


def test_a_player_can_be_held_to_the_way_to_a_cell_and_kept_off_a_rock():
    cells = choices("expert-1:never=away from e3").query("decision == 'place'").groupby("game")["choice"]
    assert set(cells.nth(2)) == {"e3"} and len(set(cells.nth(3))) > 1

    def landings(player):
        rows = choices(player).query("round > 1")
        return (rows.groupby("game")["rock"].diff().ne(0) & (rows["rock"] == 4) & (rows["round"] > 2)).sum()

    assert landings("expert-1:never=rock 4") == 0 < landings("expert-1")


def test_forbidding_what_never_comes_up_changes_no_game():
    dear = {"animals.stag.cost": 99}
    for name in ("adaptive", "panel"):
        assert traces(setup_of([f"{name}:never=stag"] * 2, dear), range(12)) == traces(
            setup_of([name] * 2, dear), range(12)
        )


def test_a_class_that_ignores_its_options_is_held_to_them_and_the_run_keeps_the_ban(cli):
    class Shopper(Strategy):
        def action(self, game):
            return ATTRACT if game.total(ATTRACT) > 12 or game.can(ATTRACT) else super().action(game)

    assert "attract" not in set(
        choices(Shopper(never="attract")).query("decision == 'action' and options > 1")["choice"]
    )
    Path("shy.toml").write_text('strategy = "adaptive"\n[parameters]\nnever = ["wolf", "b2"]\n')
    assert cli("run shy.toml adaptive --games 4 --seed 1 --out run --no-report").status == 0
    Path("shy.toml").write_text('strategy = "adaptive"\n[parameters]\nnever = ["wolf"]\n')
    assert "never" in cli("run --resume --out run --games 8 --no-report").err
    assert " b2" not in "".join(
        line for line in cli("show run 0 --record").json["events"] if line.startswith("1 plant")
    )


@pytest.mark.parametrize(
    "text, cause",
    [
        ("wolv", "Did you mean 'wolf'"),
        ("rock 12", "nothing is called"),
        ("", "needs what"),
        ("away from a1+away from e3", "one cell"),
    ],
)
def test_a_bad_ban_is_named_and_leaves_no_folder(text, cause):
    with pytest.raises(InputError, match=cause):
        lfsim.run([f"adaptive:never={text}", "adaptive"], games=1, out="run")
    assert not Path("run").exists()
