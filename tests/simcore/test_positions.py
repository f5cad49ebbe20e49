import json
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lfsim
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.errors import InputError
from lfsim.simcore.narration.turn_words import events_of, turn_text
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.moves import legal_moves
from lfsim.simcore.records.game_files import EXAMPLE, last_position, position_json, position_toml, read_game
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ACTING, ATTRACTING, BONUS, DRAWING, EXTINGUISHING, MOVING, PLANTING, STEALING, STOP
from lfsim.strategies.lookahead.turns import TurnSearch
from tests.playing import recorded, setup_of
from tests.positions import built, decisions_of, game_of
from tests.simcore.test_invariants import OPTIONS, check_conservation, own_board, own_components

ACTS = {"phase": "actions", "round": 2, "sacred_tree": 1, "turn": 1}


def read(text, name="position.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return last_position(read_game(Path(name), standard_rules()))


def test_every_position_of_a_game_is_written_down_and_played_on_to_the_same_end():
    decisions = Counter()
    for variant, players in ((0, 2), (0, 4), (1, 3), (2, 2), (2, 3)):
        record = game_of(players, variant)
        outcome = replay(record).outcome()
        for played, position in decisions_of(record):
            decisions[decision := position.game.decision] += 1
            if decisions[decision] % (23 if decision == DRAWING else 7 if decision == ACTING else 2) != 1:
                continue
            again = read(position_toml(position, record, "A title"))
            assert again.assumed == []
            assert spec_of(again) == spec_of(position)
            assert again.board(hidden_too=False) == position.board(hidden_too=False)
            assert again.game.options.bit_count() == position.game.options.bit_count()
            if not position.game.drawn:
                rest = replace(record, start=spec_of(again), events=record.events[played:])
                assert replay(rest, check_conservation).outcome() == outcome
    assert {DRAWING, ACTING, STEALING, BONUS, ATTRACTING, EXTINGUISHING, PLANTING, MOVING} == set(decisions)


@pytest.mark.parametrize("more", ["", "discard = 3", "deck = 2", 'discards = "fox"\ndiscard = 4', "deck = 0"])
def test_the_json_of_a_position_keeps_what_is_unknown(more):
    first = read(f'phase = "actions"\nround = 3\n[rules]\ngoal_fire = 13\n[[seats]]\nline = "bear"\n[[seats]]\n{more}')
    record = read_game(Path("position.toml"), standard_rules())
    again = read(json.dumps({"format": 1, "position": position_json(first, record)}), "position.json")
    assert (spec_of(again), again.rules.goal_fire) == (spec_of(first), 13)
    assert bytes(again.unknowns) == bytes(first.unknowns)


def test_unknown_cards_are_dealt_evenly_and_known_ones_stay():
    seat = {"line": "bear", "top": "wolf, ram", "discards": "fox", "discard": 4}
    position = built({**ACTS, "seats": [seat, {"varans": 2}]})
    discarded, sizes, lines = Counter(), set(), set()
    for key in range(400):
        dealt = position.dealt(key)
        check_conservation(dealt)
        mine, rival = spec_of(dealt).seats
        assert (mine.line, mine.top, len(mine.discards)) == (("bear",), ("wolf", "ram"), 4)
        assert dealt.seat(1)["loneliness"] == 2
        discarded.update(mine.discards)
        sizes.add(len(rival.discards))
        lines.add(rival.line)
    assert discarded.pop("fox") == 400
    assert len(discarded) == 12
    assert all(70 < times < 130 for times in discarded.values())
    assert len(sizes) > 10
    assert len(lines) > 200


def test_rivals_do_not_see_a_line_that_is_taken_up_half_drawn():
    position = built({"round": 1, "turn": 2, "players": 2, "seats": [{}, {"line": "bear, owl"}]}).dealt(0)
    assert len(position.market()) == 12
    position.step(STOP)
    assert (position.game.seat, position.game.decision) == (0, DRAWING)
    assert [position.seat(1, hidden_too=False)[key] for key in ("line", "deck", "loneliness")] == [[], 14, 0]


def test_what_is_left_out_is_assumed_and_said():
    position = built({"round": 5, "seats": [{"line": "bear", "tiles": {"fire": 2}, "rock": 6}, {}]})
    assert [position.seat(1)[key] for key in ("tiles", "rock")] == [{"trees": 1, "fire": 0, "flowers": 1}, 7]
    told = " ".join(position.assumed)
    for words in ("Seat 1 holds the Sacred Tree", "still drawing", "victory tiles 1/0/1", "on rock 7", "is sampled"):
        assert words in told


@pytest.mark.parametrize(("named", "attracted"), [(10, [0, 0, 2]), (3, [0, 0, 0])])
def test_gaps_in_the_market_start_fires_unless_it_was_hardly_typed(named, attracted):
    market = ["wolf", "ram", "bat", "lemur", "goat", "frog", "bull", "crane", "dog", "stag"][:named]
    position = built({**ACTS, "turn": 2, "market": market, "seats": [{}, {"line": "bee"}]})
    assert position.game.attracted[:] == attracted


def test_spellings_of_one_position_agree():
    clean = spec_of(built({**ACTS, "seats": [{"line": ["horned-owl"], "forest": {"b2": "5-sun"}}, {}]}))
    for seat in (
        {"Line": "Horned Owl,", "forest": "B2 5-Sun"},
        {"line": "horned_owl", "bought": "horned-owl", "forest": ["5 sun b2", "c2 start"]},
    ):
        assert spec_of(built({**ACTS, "players": "2", "seats": [seat]})) == clean


@pytest.mark.parametrize(
    ("shared", "first", "second", "cause"),
    [
        ({}, {"line": "baer"}, {}, "no animal called 'baer'. Did you mean 'bear'"),
        ({}, {"forest": "b2 5-sunn"}, {}, "Did you mean '5-sun'"),
        ({}, {"fragmnts": 1}, {}, "Did you mean 'fragments'"),
        ({}, {"rocks": 10}, {}, "Did you mean 'rock'"),
        ({}, {"trees": "b2 3-sun"}, {}, "Did you mean 'forest'"),
        ({}, {"rules": "rulebook"}, {}, "above the first"),
        ({}, {"bought": "hippo"}, {}, "Did you mean 'hippopotamus'"),
        ({}, {"rock": 5, "rock_bonus": "extinguish"}, {}, "rock 5 gives fragment. Rocks count from 0"),
        ({}, {"forest": "b2 3-sun d2 4-wind"}, {}, "is not a cell, a1 to e3, and a tree"),
        ({"goal_fire": 9}, {}, {}, "is a rule"),
        ({}, {"discard": ["fox"]}, {}, "as `discards`"),
        ({}, {"line": "varan varan", "varans": 1}, {}, "`varans` is 1, but 2 are named"),
        ({}, {}, {"circle": [2]}, "above the first"),
        ({"market": "wolf"}, {}, {"bought": "wolf"}, "by seat 2 and in the market"),
        ({"market": "wolf ram lemur bat raven"}, {}, {}, "level 1 card too many"),
        ({"market": "bear"}, {}, {}, "not a market card"),
        ({}, {"line": "bear bear"}, {}, "starter card"),
        ({}, {"line": "bear owl fox bee"}, {}, "cannot have drawn the bee"),
        ({}, {"line": None}, {}, "Give its `line`"),
        ({"phase": "drawing"}, {}, {"line": "bee"}, "cannot see the line of seat 2"),
        ({}, {"forest": "a1 3-sun"}, {}, "joins a1 to the starting tree"),
        ({}, {"forest": "b2 3-sun, d2 3-sun"}, {"forest": "b2 3-sun"}, "more 3-sun trees than the 2"),
        ({}, {"forest": "b2 3-sun, b2 4-wind"}, {}, "'b2' is given twice"),
        ({}, {"rock": 3}, {"rock": 3}, "both stand on rock 3"),
        ({}, {"rock": 12}, {}, "no rock 12"),
        ({}, {"tiles": [2, 1, 1]}, {"tiles": [1, 1, 1]}, "hold 3 trees victory tiles"),
        ({}, {"varans": 20}, {"varans": 4}, "23 varans"),
        ({}, {"fragments": 21}, {}, "20 fragments"),
        ({}, {"fire": 61}, {}, "more fire tiles"),
        ({"circle": [2] * 8}, {}, {}, "7 fire tiles at most"),
        ({"circle": [5]}, {}, {}, "from 2 to 4"),
        ({"turn": 3}, {}, {}, "only 2 play"),
        ({"taken": "plant move"}, {}, {}, "no action left"),
        ({"taken": "plant plant"}, {}, {}, "one action twice"),
        ({"taken": "plant", "bonus": "attract+3"}, {}, {}, "give only plant"),
        ({}, {"deck": 9, "discard": 9}, {}, "do not fit"),
        ({}, {"top": "fox"}, {}, "Only attracted cards"),
        ({}, {"totals": {"plant": 5}}, {}, "gives 5 for plant, but its cards, trees and tiles make 2"),
        ({"phase": "drawing"}, {}, {"fire": 11}, "the game ended last round"),
    ],
)
def test_an_impossible_position_is_refused_in_the_games_words(shared, first, second, cause):
    with pytest.raises(InputError, match=cause):
        built({**ACTS, **shared, "seats": [{"line": "bear", **first}, second]})


@pytest.mark.parametrize("quotes", ['"', '"""'])
@pytest.mark.parametrize("line_end", ["\n", ",\n    "])
def test_a_list_may_run_over_several_lines(quotes, line_end):
    lists = {"line": "bear, horned owl|bee", "forest": "b2 3-sun|d2 4-wind"}
    keys = "".join(f"{key} = {quotes}{text}{quotes}\n" for key, text in lists.items()).replace("|", line_end)
    seat = read(f"players = 2\n[[seats]]\n{keys}").seat(0)
    assert seat["line"] == ["bear", "horned-owl", "bee"]
    assert seat["forest"] == {"c2": "start", "b2": "3-sun", "d2": "4-wind"}


def test_each_rock_is_echoed_with_its_bonus_and_a_position_may_be_a_dictionary(cli):
    position = {"seats": [{"rock": 10}, {"rock": 0}]}
    advice = lfsim.advise(position, games=1, by="random", workers=1)
    rocks = [part.text for part in advice.parts() if "rock" in getattr(part, "lead", "")]
    assert rocks == ["10 (extinguish)", "0 (plant)"]


def test_a_position_may_name_a_preset_of_rules():
    assert read('players = 2\nrules = "Rulebook"').rules == load_rules("rulebook")
    with pytest.raises(InputError, match="Did you mean 'rulebook'"):
        read('players = 2\nrules = "rulebok"')


HUGE = "x" * 30_000
RECORD = {"players": 2, "market": [], "events": []}


@pytest.mark.parametrize(
    "document",
    [
        {"seats": [{"line": HUGE}, {}]},
        {"seats": [{"forest": {"b2": HUGE}}, {HUGE: 1}]},
        *(RECORD | {key: [HUGE]} for key in ("market", "events")),
        *(RECORD | {"rules": rules} for rules in (HUGE, {HUGE: 1}, {"laps": HUGE})),
        RECORD | {"gift": {"table": "animals", "name": HUGE, "seat": 1}},
    ],
    ids=range(8),
)
def test_a_huge_text_is_refused_before_it_is_compared_with_any_name(document):
    with pytest.raises(InputError, match=r"begins 'x{60}' has over 20,000 letters"):
        read(json.dumps(document), "game.json")


NAMES = st.sampled_from(["b2", "start", "a:b", 'say-"hi"', "a\\b", "a,b", "ёж", "🦊", "#1", "x=y", "'", "n" * 60])


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(OPTIONS, own_components() | own_board(), st.integers(2, 4), st.lists(NAMES, unique=True), st.data())
def test_whatever_is_written_of_a_game_is_read_back_under_random_rules(options, pieces, players, names, data):
    for kind in pieces.keys() & {"animals", "trees"}:
        for row, name in zip(pieces[kind], names, strict=False):
            row["name"] = name
    rules = standard_rules().changed(options | pieces | {"round_cap": 4})
    gift = data.draw(st.sampled_from([None, Handicap("trees", rules.trees[0].name)]))
    record = recorded(setup_of(["random"] * players, rules.changes(), handicap=gift), 0)[1]
    assert read_game(json.loads(json.dumps(record.to_json())), standard_rules()) == record
    numbers = [played for played, _ in decisions_of(record)]
    for played in data.draw(st.sets(st.sampled_from(numbers[::-1]), min_size=1, max_size=3)):
        position = replay(replace(record, events=record.events[:played])).position
        as_json = json.dumps({"position": position_json(position, record)})
        for again in (read(position_toml(position, record, "A title")), read(as_json, "position.json")):
            assert (again.rules, again.handicap, spec_of(again)) == (position.rules, record.handicap, spec_of(position))
            assert again.board(hidden_too=False) == position.board(hidden_too=False)
            assert legal_moves(again).keys() == legal_moves(position).keys()


def test_the_example_is_sound_with_its_comments_taken_in_too():
    text = EXAMPLE.read_text(encoding="utf-8")
    for key in ("taken", "top", "discard", "goal_fire"):
        text = text.replace(f"\n# {key} =", f"\n{key} =")
    text = text.replace("\n# [rules]", "\n[rules]")
    assert tomllib.loads(text)["rules"] == {"goal_fire": 13}
    check_conservation(read(text).dealt(1))


def test_turns_that_end_alike_are_one_and_every_way_to_them_is_legal():
    seats = [{"line": "goldfish hummingbird bear", "discards": []}, {"line": "bee", "discards": []}]
    position = built({**ACTS, "circle": [2, 2, 3], "market": [], "seats": seats})
    search = TurnSearch(position, lambda game: 0.0)
    turns = search.turns(width=100)
    assert search.is_exhaustive
    assert sorted(sorted(turn_text(position, steps) for steps in turn.ways.values()) for turn in turns) == [
        [f"extinguish {tiles}, then fragment", f"fragment, then extinguish {tiles}"] for tiles in ("2 2", "2", "3")
    ]
    start = replace(game_of(2), start=spec_of(position))
    for turn in turns:
        ends = [replay(replace(start, events=events_of(position, way))).position.board() for way in turn.ways.values()]
        assert ends[0] == ends[1]


def test_a_narrow_search_still_finds_the_other_order():
    seats = [{"line": "goldfish hummingbird weasel tanuki", "discards": []}, {"line": "bee", "discards": []}]
    position = built({**ACTS, "market": "beaver raven wolf", "seats": seats})
    search = TurnSearch(position, lambda game: 0.0)
    every = {turn_text(position, turn.steps): turn.steps for turn in search.turns(100)}
    narrow = TurnSearch(position, lambda game: 0.0)
    turn = narrow.including(every["attract beaver raven, then extinguish 2"])
    narrow.find_other_orders(turn)
    assert set(turn.ways) == {"attract beaver first", "attract raven first", "extinguish 2 first"}
