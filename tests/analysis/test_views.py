from types import SimpleNamespace

import numpy as np
import pytest

from lfsim.analysis.coaching.playing_on import Trial
from lfsim.analysis.coaching.reasons import reasons_for
from lfsim.analysis.coaching.table_view import rules_view
from lfsim.analysis.runs.tally import WIN_PARTS
from lfsim.simcore.narration.glossary import ability_text
from lfsim.simcore.rulebook.abilities import COUNTS, EFFECTS, Clause
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import FIRE, TREES


def trial(*endings):
    """Seat 1's turn in round 5, from (games, winner, route, last round)."""
    games = [(seat - 1, route, last) for count, seat, route, last in endings for _ in range(count)]
    winner, route, last = np.array(games).T
    won = np.eye(3, dtype=np.int8)[winner]
    position = SimpleNamespace(game=SimpleNamespace(seat=0, round=5))
    return Trial(position, None, "", won * WIN_PARTS, won << route[:, None], last)


def test_a_reason_tells_of_a_rivals_win_and_of_the_turn_that_stops_it():
    blocking = trial((60, 1, TREES, 8), (40, 3, FIRE, 8))
    careless = trial((20, 1, TREES, 8), (80, 3, FIRE, 5))
    assert reasons_for([blocking, careless], is_to_mover=True) == [
        "It holds off seat 3, who after another turn wins this round in 8 of 10 games.",
        "Seat 3 then wins this round in 8 of 10 games.",
    ]


def test_far_from_the_end_a_reason_names_the_route_and_who_gains():
    best = trial((50, 1, TREES, 9), (10, 1, FIRE, 8), (40, 2, FIRE, 9))
    worse = trial((30, 1, TREES, 9), (70, 2, FIRE, 9))
    assert reasons_for([best, worse], is_to_mover=True) == [
        "You then win by trees in 5 of 10 games, most often in round 9.",
        "Seat 2 then wins by fire in 70 of 100 games, against 40 after the best turn.",
    ]


def test_a_likely_win_is_not_rounded_to_a_certain_one():
    nearly = trial((999, 1, FIRE, 5), (1, 2, FIRE, 6))
    assert reasons_for([nearly], is_to_mover=False) == ["Seat 1 then wins this round in 99 of 100 games."]


@pytest.mark.parametrize(
    ("ability", "text"),
    [
        ("+1 water per bird", "Adds 1 water for each bird in the line or the forest."),
        ("-2 wind if varans >= 3", "Takes away 2 wind, if the number of varans owned is at least 3."),
        ("+2 action", "As the turn starts, it gives 2 more actions."),
        ("bonus plant+2", "As the turn starts, it gives a bonus plant, with 2 more."),
    ],
)
def test_an_ability_is_told_in_a_sentence(ability, text):
    assert ability_text(ability) == text


def test_every_effect_and_count_has_words_of_its_own():
    texts = [ability_text(str(Clause(effect))) for effect in EFFECTS]
    texts += [ability_text(f"+1 sun per {count}") for count in COUNTS]
    assert len(set(texts)) == len(texts)
    assert not [text for text in texts if "or the forest" in text]


def test_the_rules_are_explained_as_they_are_in_force():
    settings = {
        "goal_fire_2p.2": 9,
        "bust_limit": 4,
        "varans_per": "value",
        "ability.1": "fireproof",
        "forest.e1": "none",
    }
    view = rules_view(standard_rules().changed(settings), 2)
    assert [seat["goals"]["fire"] for seat in view["seats"]] == [12, 9]
    assert [bool(seat["ability_text"]) for seat in view["seats"]] == [True, False]
    assert "12 for seat 1 and 9 for seat 2" in view["glossary"]["goal_fire"]["text"]
    assert "loneliness of 4" in view["glossary"]["bust"]["text"]
    assert "for each point of fire" in view["glossary"]["varan"]["text"]
    corners = [(cell["cell"], cell["bonus"], cell["amount"]) for cell in view["cells"] if cell["bonus"]]
    assert corners == [("a1", "attract", 3), ("a3", "fragment", 2), ("e3", "extinguish", 2)]
