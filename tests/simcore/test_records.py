import gzip
import json
from dataclasses import replace
from pathlib import Path

import pytest

from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.errors import InputError
from lfsim.simcore.narration.story import story_of
from lfsim.simcore.records.reading import GameRecord, read_records
from lfsim.simcore.records.replaying import IllegalEvent, replay
from lfsim.simcore.rulebook.rules import standard_rules
from tests import transcripts
from tests.playing import recorded, setup_of

MARKET = ["hedgehog", "beaver", "wolf", "spider", "badger", "goat", "frog", "bull", "dog", "panda", "stag", "tapir"]
LINES = "1 draw beetle; 1 draw owl; 1 draw goldfish; 1 draw bee; 1 stop; 2 draw baboon; 2 stop"
ROUND = f"{LINES}; 1 attract hedgehog; 1 fragment; 2 fragment; 2 attract spider"


def record(events, **settings):
    return GameRecord(standard_rules().changed(settings), 2, MARKET, events.split("; "))


def test_the_transcripts_are_still_what_is_played_and_still_replay():
    stored = [json.loads(line) for line in transcripts.FILE.read_text().splitlines()]
    assert list(transcripts.played_now()) == stored
    assert [replay(one).outcome() for one in read_records(transcripts.FILE)] == [game["outcome"] for game in stored]


@pytest.mark.parametrize(
    "events, reason",
    [
        ("1 stop", "empty line"),
        ("2 draw bear", "for seat 1 to draw"),
        ("1 draw wolf", "not in its deck"),
        ("1 draw bearr", "Did you mean 'bear'"),
        ("1 draw bear; 1 draw bear", "already in the line"),
        ("1 draw bear; 1 discard", "no fragment"),
        ("1 draw bear; 1 draw fox; 1 draw owl; 1 draw bee", "loneliness 3"),
        ("1 dance", "no event 'dance'"),
        ("1 draw", "SEAT draw CARD"),
        ("one draw bear", "a number"),
        ("", "such as"),
        (f"{LINES}; 1 attract hedgehog beaver", "costs 2, with 0 sun left"),
        (f"{LINES}; 1 attract ram", "not face up"),
        (f"{LINES}; 1 extinguish 3", "none on the circle"),
        (f"{LINES}; 1 extinguish 2 2", "none on the circle"),
        (f"{LINES}; 1 move 2", "1 to 1 free rocks"),
        (f"{LINES}; 1 move 1; 1 attract beaver", "must first take the fragment"),
        (f"{LINES}; 1 plant 4-wind b2", "costs 4, with 3 plant"),
        (f"{LINES}; 1 plant 3-sun a1", "no tree is next to it"),
        (f"{LINES}; 1 plant 3-sun c2", "a tree stands there"),
        (f"{LINES}; 1 fragment; 1 fragment", "already taken"),
        (f"{LINES}; 1 steal 2 fire", "to take an action"),
        (f"{ROUND}; 2 draw spider", "refilled first"),
        (f"{ROUND}; reveal crane", "level 1 stack"),
        (f"{ROUND}; reveal ram; reveal bat; 2 draw bear", "must draw the spider"),
    ],
)
def test_an_illegal_event_is_refused_by_number_in_the_games_words(events, reason):
    with pytest.raises(IllegalEvent, match=reason) as refusal:
        replay(record(events))
    assert refusal.value.number == len(events.split("; "))


def test_a_record_that_stops_early_is_legal_and_one_that_goes_on_is_not():
    assert replay(record(ROUND)).outcome()["finished"] is False
    whole = recorded(setup_of(["random"] * 2), 0)[1]
    with pytest.raises(IllegalEvent, match="game ended"):
        replay(replace(whole, events=[*whole.events, "1 draw bear"]))


@pytest.mark.parametrize("declining", ["1 decline; ", ""])
def test_an_optional_bonus_is_declined_in_words_or_by_passing_over_it(declining):
    played = replay(record(f"{LINES}; 1 move 1; {declining}1 extinguish 2", bonus_actions="optional"))
    assert (played.position.seat(0)["fragments"], played.game.seat) == (0, 1)


@pytest.mark.parametrize("handicap", [Handicap("animals", "stag"), Handicap("trees", "7-wind")])
def test_a_record_carries_its_rules_and_its_gift(handicap):
    written = recorded(setup_of(["adaptive"] * 3, transcripts.VARIANT, handicap=handicap), 1)[1]
    Path("game.jsonl").write_text(json.dumps(written.to_json()))
    (read,) = read_records(Path("game.jsonl"))
    assert read == written
    assert replay(read).outcome()["finished"]


def test_the_story_agrees_with_the_stored_counts():
    for game in range(10):
        played, written = recorded(setup_of(["random"] * 3), game)
        seats = list(zip(*(board["seats"] for board in story_of(written)["story"]), strict=True))
        assert [sum(one["busted"] for one in seat) for seat in seats] == played.columns["busts"][0].tolist()
        assert [sum(one["new_varans"] for one in seat) for seat in seats] == played.columns["varans"][0].tolist()
        moves = [sum(action.startswith("move") for one in seat for action in one["actions"]) for seat in seats]
        assert moves == played.columns["move_actions"][0].tolist()


CLEAN = json.dumps(record(ROUND).to_json())


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        f"\r\n{CLEAN}\r\n\r\n".encode("utf-16"),
        gzip.compress(CLEAN.encode()),
        json.dumps([json.loads(CLEAN) | {"note": "é"}], indent=2, ensure_ascii=False).encode("cp1252"),
        CLEAN.upper().replace(" DRAW ", "  draw ").encode(),
        f"# our game\n// of Friday\n{CLEAN}".encode(),
    ],
)
def test_a_record_as_people_save_it(saved):
    Path("game").write_bytes(saved)
    (read,) = read_records(Path("game"))
    assert replay(read).outcome() == replay(record(ROUND)).outcome()


@pytest.mark.parametrize(
    "saved, cause",
    [
        (b"", "no game record"),
        (f"{CLEAN}\n{CLEAN[:-9]}".encode(), "line 2: not valid JSON"),
        (gzip.compress(CLEAN.encode())[:-20], "cut .gz"),
        (CLEAN.replace('"format": 1', '"format": 2').encode(), "Upgrade"),
        (CLEAN.replace('"players": 2', '"players": 5').encode(), "players"),
        (CLEAN.replace('"events"', '"moves"').encode(), 'no "events"'),
        (CLEAN.replace('"1 stop"', "7").encode(), "list of texts"),
        (CLEAN.replace('"wolf"', '"beaver"').encode(), "each card once"),
        (CLEAN.replace('"wolf", ', "").encode(), "4, 4 and 4 cards"),
        (b'{"rules": ' + b"[" * 100_000, "line 1"),
    ],
    ids=range(10),
)
def test_a_broken_record_names_its_fault(saved, cause):
    Path("game").write_bytes(saved)
    with pytest.raises(InputError, match=cause):
        [replay(one) for one in read_records(Path("game"))]
