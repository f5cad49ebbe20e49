"""`play`: a person against bots. The record is the game: it is saved after every move, and all else follows from it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from lfsim.analysis.arguments import each_named, seed_of, whole
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.simcore.engine import drawing
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.streams import LUCK_BITS, key_of
from lfsim.simcore.errors import InputError, RecordError
from lfsim.simcore.files import write_atomically
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.narration.typed_moves import event_of
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records import refusals, replaying
from lfsim.simcore.records.reading import GameRecord, read_documents, record_from
from lfsim.simcore.records.writing import write_step
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.simcore.terms import DRAW, DRAWING, GAME_OVER, REVEALING
from lfsim.strategies.asking import Bot
from lfsim.strategies.loading.player_spec import parse_lineup

PERSON = "you"
DEFAULT_BOTS = ("expert",)


class LiveGame:
    """A game that waits for the person's move, or is over."""

    def __init__(self, path: Path, record: GameRecord, bots: Sequence[str], seat: int, seed: int) -> None:
        self.path, self.record, self.seat, self.seed, self._named = path, record, seat, seed, list(bots)
        lineup, others = parse_lineup(bots), [who for who in range(record.players) if who + 1 != seat]
        self._bots = {who: Bot(one, record.rules, record.players, who) for who, one in zip(others, lineup, strict=True)}
        self.strategies = [player.label for player in lineup]
        self.strategies.insert(seat - 1, PERSON)
        self._asked = 0
        self.position = self._take_up() if record.market else Position(record.rules, record.players)
        while not self.position.game.round:
            write_step(self.position, 0, self._luck(), record.market)
            record.market[-1] = record.market[-1].removeprefix("reveal ")
        self._play_others()

    @property
    def is_over(self) -> bool:
        return self.position.game.decision == GAME_OVER

    def _luck(self) -> int:
        """It depends on the seed and on how far the game has come, so stopping and going on changes no card."""
        return key_of(self.seed, f"play/card/{len(self.record.market) + len(self.record.events)}") % (1 << LUCK_BITS)

    def _ask_bot(self, game: Game) -> int:
        self._asked += 1
        return self._bots[game.seat].choose(game, key_of(self.seed, f"play/bot/{self._asked}"))

    def _take_up(self) -> Position:
        """The bots are asked again at each of their decisions, so that they remember what they did before."""
        replay = replaying.Replay(self.record)

        def remind(_: int) -> None:
            if replay.game.decision < REVEALING and replay.game.seat in self._bots:
                self._ask_bot(replay.game)

        replay.position.before_step = remind
        for event in self.record.events:
            replay.play(event)
        replay.position.before_step = None
        return replay.position

    def _play_others(self) -> None:
        """Play the bots, chance, and the person's drawing where it leaves no choice."""
        game = self.position.game
        while game.decision != GAME_OVER:
            if game.decision >= REVEALING:
                option = 0
            elif game.seat in self._bots:
                option = self._ask_bot(game)
            elif game.decision == DRAWING and game.options.bit_count() == 1:
                (option,) = bits_of(game.options)
            else:
                break
            write_step(self.position, option, self._luck(), self.record.events)
        self._save()

    def _save(self) -> None:
        sitting = {"seat": self.seat, "seed": self.seed, "bots": self._named}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        document = self.record.to_json() | {"strategies": self.strategies, "play": sitting}
        write_atomically(self.path, json.dumps(document) + "\n")

    def _draw(self, replay: replaying.Replay, while_safe: bool) -> None:
        game = replay.game
        if not game.options >> DRAW & 1:
            raise InputError(f"Seat {self.seat} {refusals.drawing(replay.position, DRAW)}.")
        if while_safe and drawing.bust_chance(game):
            raise InputError("The next card is not safe. Type draw to risk it.")
        while True:
            write_step(replay.position, DRAW, self._luck(), self.record.events)
            could_banish = drawing.last_card(game) == game.rules.varan and game.seats[game.seat].fragments
            if not while_safe or could_banish or not game.options >> DRAW & 1 or drawing.bust_chance(game):
                return

    def move(self, verb: str, details: list[str]) -> None:
        """Make the person's move, and play on to the next. A move that is refused changes nothing."""
        # Afresh, since a refused event may be half played.
        replay = replaying.replay(self.record)
        try:
            if verb in ("draw", "safe") and not details:
                self._draw(replay, verb == "safe")
            else:
                replay.play(event := event_of(verb, details, replay.position))
                self.record.events.append(event)
        except replaying.IllegalEvent as error:
            raise InputError(f"{str(error)[:1].upper()}{str(error)[1:]}.") from None
        while replay.awaits_fragment:
            replay.play(event := f"{self.seat} fragment")
            self.record.events.append(event)
        self.position = replay.position
        self._save()
        self._play_others()


def _saved(path: Path) -> tuple[GameRecord, dict[str, Any]]:
    try:
        ((document, place),) = islice(read_documents(path), 2)
        record, sitting = replace(record_from(document, standard_rules()), source=place), document["play"]
        saved: dict[str, Any] = {
            "bots": list(map(str, sitting["bots"])),
            "seat": whole("The seat", sitting["seat"], 1, record.players),
            "seed": seed_of(sitting["seed"]),
        }
        if len(saved["bots"]) != record.players - 1 or not record.market:
            raise ValueError
    except (ValueError, LookupError, TypeError):
        raise InputError(
            f"{path} is not a game as `lfsim play` saves one, and is left as it is. Choose another --out."
        ) from None
    return record, saved


def _go_on(path: Path, asked: Mapping[str, Any]) -> LiveGame:
    record, saved = _saved(path)
    for key, was, told in (
        ("bots", saved["bots"], f"bots {', '.join(saved['bots'])}"),
        ("seat", saved["seat"], f"seat {saved['seat']}"),
        ("seed", saved["seed"], f"seed {saved['seed']}"),
        ("rules", record.rules, record.rules.summary()),
    ):
        if asked[key] not in (None, was):
            raise InputError(f"{path} holds a game with {told}. Give just --out to go on with it, or another --out.")
    try:
        return LiveGame(path, record, **saved)
    except replaying.IllegalEvent as error:
        raise RecordError(f"{path}: event {error.number} is illegal: {error}. The file is left as it is.") from None


def sit_down(
    strategies: Sequence[str], out: Path | None, seat: int | None, seed: int | None, rules: Rules | None
) -> LiveGame:
    """Go on with the game in `out`, or start one there."""
    path, bots = out or new_folder_name("play").with_suffix(".jsonl"), each_named(strategies)
    if path.exists():
        return _go_on(path, {"bots": bots or None, "seat": seat, "seed": seed, "rules": rules})
    bots, rules = bots or list(DEFAULT_BOTS), rules or standard_rules()
    if len(bots) >= MAX_PLAYERS:
        raise InputError(f"Name one to three bots, not {len(bots)}: you take a seat too.")
    seat = whole("--seat", 1 if seat is None else seat, 1, len(bots) + 1)
    rules.check_players(len(bots) + 1)
    return LiveGame(path, GameRecord(rules, len(bots) + 1, [], []), bots, seat, seed_of(seed))
