"""Reports show abilities, and say when their players cannot judge them."""

import pandas as pd
import pytest

import lfsim
from lfsim.analysis.reports.abilities import blind_players
from lfsim.analysis.results import results_in
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.loading.player import Player
from lfsim.strategies.training_range import as_stored_with
from tests.playing import ROOT

HOW = {"seed": 1, "workers": 1, "summary_only": True}
EXPANSION = ROOT / "examples" / "expansion" / "rules.toml"
WOLF = {"animals.wolf.ability": "+1 fragment"}


@pytest.mark.parametrize(
    "settings, player, told",
    [
        (WOLF, Player("adaptive", "adaptive"), "adaptive cannot judge the ability of the wolf."),
        (WOLF, as_stored_with(Player("master", "master")), "within a round or so"),
        (WOLF, Player("expert", "expert"), ""),
        (WOLF, Player("panel", "panel"), ""),
        (WOLF, Player("mine", "mine", (), "class Mine(Expert): pass"), "mine cannot judge"),
        (WOLF, Player("mine", "mine", (), "game.card_ability(card)"), ""),
        (WOLF, Player("search", "search"), ""),
        ({"ability.2": "fireproof"}, Player("expert-1", "expert-1"), "seat 2's spirit"),
        ({"ability.4": "fireproof", "ability_2p": "+1 action"}, Player("expert-1", "expert-1"), ""),
        ({"animals.wolf.ability": "+1 sun", "trees.3-sun.ability": "repeat any"}, Player("expert-1", "expert-1"), ""),
        ({"animals.wolf.ability": "+1 sun per cards"}, Player("expert-1", "expert-1"), "looks weaker than it is"),
        ({}, Player("expert-1", "expert-1"), ""),
    ],
)
def test_who_is_said_to_be_blind_to_what(settings, player, told):
    caveats = list(blind_players([(standard_rules().changed(settings), 3)], [player], ["run"]))
    assert [told in caveat.text for caveat in caveats] == ([True] if told else [])


@pytest.mark.parametrize(
    "line, advice",
    [
        ("run", "`lfsim run search search search`"),
        ("sweep adaptive --vary goal_fire=9", "`lfsim sweep search`"),
        ("balance adaptive --free goal_fire=9 --players 2", "`lfsim balance search`"),
        ("compare adaptive random", "looks weaker than it is."),
    ],
)
def test_every_report_names_the_abilities_and_what_to_run_instead(cli, line, advice):
    summary = cli(f"{line} --games 20 --seed 1 --no-report --json --set", "animals.wolf.ability=+1 fragment").json
    assert summary["abilities"] == [{"owner": "the wolf", "tags": "", "ability": "+1 fragment"}]
    assert advice in summary["warnings"][0] and "learned player" not in summary["scope"]


def test_the_standard_game_has_no_table_of_abilities():
    assert "abilities" not in lfsim.run(games=4, **HOW).table_names


def test_a_card_is_priced_with_its_ability_which_stays_text():
    results = lfsim.cards("adaptive", only="wolf", settings=WOLF, games=260, out="run", **HOW)
    assert results.summary["animals"][0]["ability"] == "+1 fragment"
    verdict, caution = results.summary["findings"][:2]
    assert "the wolf (+1 fragment)" in verdict and "cannot judge abilities" in caution
    assert [pd.read_csv(f"run/tables/{name}.csv")["ability"][0] for name in ("animals", "abilities")] == [
        "'+1 fragment"
    ] * 2


def test_the_expansion_is_set_against_the_standard_game_under_its_name(cli):
    lfsim.run(games=60, out="before", **HOW)
    after = lfsim.run(games=60, rules=EXPANSION, decisions=True, out="after", **HOW)
    assert set(after.table("habit_first_cards").query("card == 'heron'")["ability"]) == {"+1 water per bird"}
    outcome = cli("report before after --no-report")
    summary = lfsim.load("before", "after").summary
    assert summary["findings"][0].startswith("“expansion” ") and "also its spirit's" in summary["scope"]
    assert "ability.4" not in outcome.err and "The tag bird is on hummingbird" in outcome.out
    changes = {row["rule"]: row["after"] for row in summary["rule_changes"]}
    assert changes["The heron"] == "in the game, with +1 water per bird"
    assert changes["The ability of seat 2's spirit"] == "-1 water; fireproof"
    assert changes["The loneliness at which a player busts, for seat 3"] == "4"
    assert changes["The tags of the owl"] == "bird"


def test_a_changed_ability_is_told_in_words():
    lfsim.run(games=60, out="before", **HOW)
    lfsim.run(games=60, settings={"ability": "fireproof", "trees.11-repeat.ability": "none"}, out="after", **HOW)
    told = results_in(["before", "after"], ["old", "new"]).summary["findings"][1]
    assert told.startswith("“new” sets the ability of every spirit to “fireproof”.")
