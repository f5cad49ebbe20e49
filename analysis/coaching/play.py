"""`play`: a person against bots. The record is the game: it is saved after every move, and all else follows from it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from lfsim.analysis.arguments import each_named, seed_of, whole
from lfsim.analysis.coaching.arguments import PlayArguments
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.simcore.engine import drawing
from lfsim.simcore.engine.streams import LUCK_BITS, key_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import write_atomically
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.messages import Argument, Call
from lfsim.simcore.narration.typed_moves import play_typed, verb_of
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import play_to_outside_choice, take_step
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records import refusals, replaying
from lfsim.simcore.records.reading import GameRecord, read_documents, record_from
from lfsim.simcore.records.writing import with_events
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import DRAW, DRAWING, GAME_OVER
from lfsim.strategies.asking import Bot
from lfsim.strategies.loading.player_spec import parse_lineup

PERSON = "you"
DEFAULT_BOTS = ("expert",)
_OUT = Argument("out")


class LiveGame:
    """A game that waits for the person's move, or is over."""

    def __init__(self, path: Path, record: GameRecord, bots: Sequence[str], seat: int, seed: int) -> None:
        self.path = path
        self.record = record
        self.seat = seat
        self.seed = seed
        self._named = list(bots)
        lineup = parse_lineup(bots)
        others = [who for who in range(record.players) if who + 1 != seat]
        self._bots = {who: Bot(bot, record.rules, record.players, who) for who, bot in zip(others, lineup, strict=True)}
        self.strategies = [player.label for player in lineup]
        self.strategies.insert(seat - 1, PERSON)
        self._asked = 0
        self.position = Position(record.rules, record.players)
        self._events: list[Event] = []
        if record.market:
            self._take_up()
        self._play_others()

    @property
    def is_over(self) -> bool:
        return self.position.game.decision == GAME_OVER

    def _take(self, option: int) -> None:
        """Luck depends on the seed and on how far the game has come, so stopping and going on changes no card."""
        luck = key_of(self.seed, f"play/card/{len(self._events)}") % (1 << LUCK_BITS)
        take_step(self.position, option, luck, self._events)

    def _choose(self) -> int | None:
        """A bot's option, or the person's where drawing leaves no choice."""
        game = self.position.game
        if game.seat in self._bots:
            self._asked += 1
            return self._bots[game.seat].choose(game, key_of(self.seed, f"play/bot/{self._asked}"))
        return self.position.only_option if game.decision == DRAWING else None

    def _take_up(self) -> None:
        """The bots are asked again at each of their decisions, so that they remember what they did before."""
        replay = replaying.Replay(self.record)
        self.position, self._events = replay.position, replay.events
        self.position.before_step = lambda _: self.position.is_at_choice and self._choose()
        for event in self.record.events:
            replay.play(event)
        replay.play_due()
        self.position.before_step = None

    def _play_others(self) -> None:
        play_to_outside_choice(self.position.game, self._choose, self._take)
        self._save()

    def _save(self) -> None:
        self.record = with_events(self.record, self._events)
        sitting = {"seat": self.seat, "seed": self.seed, "bots": self._named}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        document = self.record.to_json() | {"strategies": self.strategies, "play": sitting}
        write_atomically(self.path, json.dumps(document) + "\n")

    def _draw(self, while_safe: bool) -> None:
        position = self.position
        game = position.game
        if not position.allows(DRAW):
            raise InputError(f"Seat {self.seat} {refusals.drawing(position, DRAW)}.")
        if while_safe and drawing.bust_chance(game):
            raise InputError("The next card is not safe. Type draw to risk it.")
        while True:
            self._take(DRAW)
            could_banish = drawing.last_card(game) == game.rules.varan and position.mover.fragments
            if not while_safe or could_banish or not position.allows(DRAW) or drawing.bust_chance(game):
                return

    def move(self, moves: list[list[str]]) -> None:
        """Make the person's moves, each given as its words, and play on. If one is refused, none is made."""
        verb, details = verb_of(moves[0], self.position.game)
        if verb in ("draw", "safe") and not details and len(moves) == 1:
            self._draw(verb == "safe")
        else:
            # Afresh, since a refused event may be half played.
            replay = replaying.replay(self.record)
            play_typed(moves, replay)
            self.position, self._events = replay.position, replay.events
        self._save()
        self._play_others()


def _saved(path: Path) -> tuple[GameRecord, dict[str, Any]]:
    try:
        ((document, place),) = islice(read_documents(path), 2)
        record = replace(record_from(document, standard_rules()), source=place)
        sitting = document["play"]
        saved: dict[str, Any] = {
            "bots": list(map(str, sitting["bots"])),
            "seat": whole("The seat", sitting["seat"], 1, record.players),
            "seed": seed_of(sitting["seed"]),
        }
        if len(saved["bots"]) != record.players - 1 or not record.market:
            raise ValueError
    except (ValueError, LookupError, TypeError):
        fix = (" saves one, and is left as it is. Choose another ", _OUT, ".")
        raise InputError(f"{path} is not a game as ", Call("play"), *fix) from None
    return record, saved


def _go_on(path: Path, asked: PlayArguments) -> LiveGame:
    record, saved = _saved(path)
    for given, was, told in (
        (each_named(asked.strategies) or None, saved["bots"], f"bots {', '.join(saved['bots'])}"),
        (asked.seat, saved["seat"], f"seat {saved['seat']}"),
        (asked.seed, saved["seed"], f"seed {saved['seed']}"),
        (asked.rules_asked() if asked.names_rules else None, record.rules, record.rules.summary()),
    ):
        if given not in (None, was):
            fix = ("Give just ", _OUT, " to go on with it, or another ", _OUT, ".")
            raise InputError(f"{path} holds a game with {told}. ", *fix)
    return LiveGame(path, record, **saved)


def sit_down(asked: PlayArguments) -> LiveGame:
    """Go on with the game in `out`, or start one there."""
    path = Path(asked.out or new_folder_name("play").with_suffix(".jsonl"))
    if path.exists():
        return _go_on(path, asked)
    bots = each_named(asked.strategies) or list(DEFAULT_BOTS)
    if len(bots) >= MAX_PLAYERS:
        raise InputError(f"Name one to three bots, not {len(bots)}: you take a seat too.")
    seat = whole(Argument("seat"), 1 if asked.seat is None else asked.seat, 1, len(bots) + 1)
    return LiveGame(path, GameRecord(asked.rules_asked(), len(bots) + 1, [], []), bots, seat, seed_of(asked.seed))
