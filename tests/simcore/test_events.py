import copy
import pickle
import random
from dataclasses import replace

import pytest

from lfsim.simcore.narration.turn_words import said, turn_text
from lfsim.simcore.narration.typed_moves import moves_in, play_typed
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.events import Event, parse_event
from lfsim.simcore.positions.moves import foreseen, legal_moves
from lfsim.simcore.positions.spec import spec_from
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import DRAW, DRAWING
from tests.positions import built, decisions_of, game_of

ANIMALS = {"hedgehog": "then", "beaver": "move", "wolf": "wolf (old)", "spider": "bonus", "ram": "ram, the", "bat": "é"}
TREES = {"3-sun": "on", "3-water": "b2", "4-wind": "stop"}
NAMED = {f"animals.{old}.name": new for old, new in ANIMALS.items()}
NAMED |= {f"trees.{old}.name": new for old, new in TREES.items()}


def games():
    return [game_of(2), game_of(3, 1), game_of(3, 2)]


def a_turn(position, choices):
    steps, later = (), position
    while later.is_at_choice and later.game.seat == position.game.seat:
        steps += (choices.choice(bits_of(later.game.options)),)
        later = position.after(*steps)
    return steps


def typed_back(record, position, choices):
    """The texts of one move and of one whole turn, each checked."""
    event, steps = choices.choice(list(legal_moves(position).items()))
    turn = steps if position.game.decision == DRAWING else a_turn(position, choices)
    printed = {said(event): [event], str(event): [event], turn_text(position, turn): foreseen(position, turn)}
    for text, events in printed.items() if steps != (DRAW,) else ():
        reading = replay(record)
        before = len(reading.events)
        play_typed(moves_in(text, position.rules), reading)
        assert reading.events[before : before + len(events)] == events, text
    return " ".join(printed)


def test_whatever_is_printed_as_a_move_or_a_turn_can_be_typed_back():
    choices, texts = random.Random(1), ""
    for record in games():
        for played, position in decisions_of(record):
            if choices.random() < (0.01 if position.game.decision == DRAWING else 0.25):
                texts += typed_back(replace(record, events=record.events[:played]), position, choices)
    for words in ("then", "(steal", "(bonus fragment", "(bonus plant", "decline", "pass", "stop"):
        assert words in texts


def test_a_turn_can_be_typed_back_whatever_the_cards_and_trees_are_called():
    rules = standard_rules().changed({"market_width": 6, "animals.bear.sun": 9, "forest.b2": "attract"}).changed(NAMED)
    seats = [{"line": line, "discards": []} for line in ("bear beetle owl", "bee")]
    start = spec_from({"phase": "actions", "turn": 1, "market": list(ANIMALS.values()), "seats": seats})
    record, choices = GameRecord(rules, 2, [], [], start=start), random.Random(1)
    texts = "".join(typed_back(record, replay(record).position, choices) for _ in range(60))
    for words in ("attract then", "attract move", "wolf-(old)", "ram,-the", "plant on", "plant b2", "plant stop"):
        assert words in texts


def test_an_event_reads_back_as_it_is_written_and_is_among_the_legal_moves():
    for record in games():
        events = [parse_event(text) for text in record.events]
        assert list(map(str, events)) == record.events
        for played, position in decisions_of(record):
            event = events[played]
            if event.verb != "draw":
                assert replace(event, cards=event.cards[:1], fire=event.fire[:1]) in legal_moves(position)
    assert parse_event("2  PLANT 3-Sun b2") == Event(2, "plant", tree="3-sun", cell="b2")


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda position: pickle.loads(pickle.dumps(position))])
def test_a_copied_position_goes_on_identically_and_alone(twin_of):
    def finish(position):
        choices = random.Random(2)
        while not position.winners:
            option = choices.choice(bits_of(position.game.options)) if position.is_at_choice else 0
            position.step(option, choices.getrandbits(32))
        return position.board()

    record = game_of(3, 1)
    after_a_hidden_line = [at for at, event in enumerate(record.events) if event.endswith("stop")][6] + 2
    position = replay(replace(record, events=record.events[:after_a_hidden_line])).position
    twin, before = twin_of(position), position.board()
    end = finish(twin)
    assert position.board() == before != end == finish(position)
    typed = built({"round": 3, "players": 2})
    assert twin_of(typed).assumed == typed.assumed
    assert twin_of(typed).dealt(1).board() == typed.dealt(1).board()
