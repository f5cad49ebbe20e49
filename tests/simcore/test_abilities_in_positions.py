"""Abilities in typed positions, in typed moves and wherever a card is shown."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lfsim.analysis.coaching.game_page import game_page
from lfsim.simcore.errors import InputError
from lfsim.simcore.narration.board_words import GLUE, board_rows, card_text, echo_rows, legend_rows
from lfsim.simcore.narration.moments import moments_of
from lfsim.simcore.narration.story import caption
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.moves import legal_moves
from lfsim.simcore.positions.spec import spec_from
from lfsim.simcore.records.game_files import position_json, position_toml
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import IllegalEvent, replay
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import DRAWING
from lfsim.strategies.lookahead.turns import TurnSearch
from tests.playing import recorded, setup_of
from tests.positions import built, decisions_of
from tests.random_abilities import UTMOST, ability_settings
from tests.simcore.test_events import typed_back
from tests.simcore.test_positions import read

SEATS = [{"line": "beetle goldfish owl", "discards": []}, {"line": "bee", "discards": [], "fire": 4}]
TURN = {"phase": "actions", "round": 2, "sacred_tree": 1, "turn": 1, "market": ["wolf", "raven"], "seats": SEATS}
STARTS = {"ability.1": "+2 fragment; +1 action; bonus move; bonus attract+2"}


def record_of(rules, events=(), **keys):
    return GameRecord(standard_rules().changed(rules), 2, [], list(events), start=spec_from(TURN | keys))


def verbs(position):
    return {event.verb for event in legal_moves(position)}


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(ability_settings(), st.sampled_from(["optional", "compulsory"]), st.integers(2, 3), st.integers(0, 99))
def test_positions_and_turns_are_read_back_under_random_abilities(abilities, choice, players, seed):
    rules = abilities | {"round_cap": 3, "bonus_actions": choice, "actions": choice}
    record, choices = recorded(setup_of(["random"] * players, rules), seed)[1], random.Random(seed)
    end = replay(record).position.board()["seats"]
    decisions = [(played, position.copy()) for played, position in decisions_of(record)]
    acting = [decision for decision in decisions if decision[1].game.decision != DRAWING]
    for played, position in [choices.choice(decisions), *choices.choices(acting or decisions, k=3)]:
        again = read(position_toml(position, record, "A title"))
        assert again.assumed == []
        assert spec_of(again) == spec_of(position)
        assert again.board(hidden_too=False) == position.board(hidden_too=False)
        assert legal_moves(again).keys() == legal_moves(position).keys()
        if position.game.decision != DRAWING:
            rest = replace(record, start=spec_of(again), events=record.events[played:])
            assert replay(rest).position.board()["seats"] == end
        typed_back(replace(record, events=record.events[:played]), position, choices)


def test_a_typed_turn_starts_now_unless_it_says_how_far_it_has_come():
    fresh = built(TURN, STARTS)
    assert (fresh.mover.fragments, fresh.mover.actions, verbs(fresh)) == (2, 3, {"attract"})
    assert (spec_of(fresh).bonus, spec_of(fresh).bonuses_due) == ("attract+2", ("move",))
    assert "Seat 1's turn starts now" in " ".join(fresh.assumed)
    later = built(TURN | {"taken": "fragment"}, STARTS)
    assert (later.mover.fragments, later.mover.actions, later.game.due.count) == (0, 2, 0)
    assert "began its turn with 3 actions" in " ".join(later.assumed) and "No bonus action" in " ".join(later.assumed)
    exact = built(TURN | {"actions_left": 1, "bonuses_due": "Move + 1"}, STARTS)
    assert (exact.mover.fragments, exact.mover.actions) == (0, 1)
    assert [str(event) for event in legal_moves(exact)] == ["1 move 1", "1 move 2"]


def test_behind_is_typed_or_else_worked_out_and_counts_in_the_totals():
    rules = {"ability": "+1 sun per behind"}
    position = built(TURN, rules)
    assert position.seat(0)["totals"]["sun"] == 3 + 3
    assert "3 behind as the round began" in " ".join(position.assumed)
    assert built(TURN | {"seats": [SEATS[0] | {"behind": 1, "totals": {"sun": 4}}, {}]}, rules).game.behind[0] == 1


@pytest.mark.parametrize(
    "keys, rules, cause",
    [
        ({"bonuses_due": "plant"}, STARTS, "no ability in these rules gives the bonus plant"),
        ({"bonuses_due": ["move"] * 11}, STARTS, "at most 10"),
        ({"bonuses_due": "dance"}, STARTS, "'dance' is not known"),
        ({"actions_left": 2, "taken": "move"}, {}, "make 3 actions, but seat 1 has only 2"),
        ({"taken": "move move"}, {"ability": "repeat plant; +1 action"}, "one action twice"),
    ],
)
def test_a_turn_that_the_abilities_do_not_allow_is_refused(keys, rules, cause):
    with pytest.raises(InputError, match=cause):
        built(TURN | keys, rules)


def test_a_record_must_say_what_abilities_give_as_a_turn_starts():
    with pytest.raises(IllegalEvent, match="first take the fragment that an ability"):
        replay(record_of(STARTS, ["1 fragment", "1 attract wolf"]))
    with pytest.raises(IllegalEvent, match=r"its bonus action, attract\. Abilities give theirs before"):
        replay(record_of(STARTS, ["1 fragment"] * 3))
    assert verbs(replay(record_of(STARTS, ["1 fragment", "1 fragment", "1 attract wolf"])).position) == {"move"}


def test_the_richest_turn_is_searched_within_a_budget():
    judged = []
    position = built({**TURN, "market": None, "seats": [{"line": "bear bee hare owl"}, {}]}, UTMOST).dealt(0)
    assert TurnSearch(position, lambda game: judged.append(1) or 0.0).turns(30, every_first_choice=True)
    assert len(judged) < 40_000


def test_a_card_a_tree_and_a_spirit_are_shown_with_their_abilities():
    rules = {
        "animals.owl.tags": "bird",
        "animals.owl.ability": "+1 water per bird",
        "animals.wolf.ability": "fireproof",
    }
    rules |= {"trees.3-sun.ability": "repeat plant", "ability.2": "-1 wind", "goal_fire.2": 9, "bust_limit.2": 4}
    record = record_of(rules, seats=[SEATS[0] | {"forest": "b2 3-sun"}, SEATS[1]])
    position = replay(record).position
    owl = card_text(position.animal("owl"), is_priced=False).replace(GLUE, " ")
    assert owl == "owl (2 plant, 1 wind, solitary, bird; +1 water per bird)"
    board = json.loads(json.dumps(position_json(position, record)))
    for rows in (board_rows(position, "ab", True), echo_rows(board), legend_rows(record.rules, 2)):
        text = " ".join(word for row in rows for word in row[1].split())
        for words in ("bird; +1 water per bird", "; fireproof", "; repeat plant", "-1 wind; goal fire 9; bust limit 4"):
            assert words in text
    assert list(legend_rows(standard_rules(), 4)) == []
    drawn = json.loads(game_page(record, "ab", "A game").partition('type="application/json">')[2].partition("<")[0])
    spirits = [(seat["ability"], seat["bust_limit"], seat["goals"]["fire"]) for seat in drawn["rules"]["seats"]]
    assert spirits == [("", 3, 12), ("-1 wind", 4, 9)]


def test_a_fireproof_seat_is_told_as_spared():
    events = ["1 fragment", "1 move 1", "1 fragment", "2 fragment"]
    moments = moments_of(record_of({"ability.2": "fireproof"}, events, circle=[4]))[0]
    (check,) = (moment for moment in moments if moment.kind == "check")
    assert caption(check, "ab").endswith("and takes 1 varan. Seat 2 has too little water, but is fireproof.")
