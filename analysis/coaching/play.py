"""`play`: a person against bots. The record is the game: it is saved after every move, and all else follows from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lfsim.analysis.arguments import each_named, seed_of, whole
from lfsim.analysis.coaching import saved_game
from lfsim.analysis.coaching.arguments import PlayArguments
from lfsim.analysis.coaching.saved_game import OUT, Sitting
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.simcore.engine import drawing
from lfsim.simcore.engine.streams import LUCK_BITS, key_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.messages import Argument
from lfsim.simcore.narration.typed_moves import play_typed, verb_of
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import play_to_outside_choice, take_step
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records import refusals, replaying
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.writing import with_events
from lfsim.simcore.terms import DRAW, DRAWING, GAME_OVER
from lfsim.strategies.asking import Bot
from lfsim.strategies.loading.player_spec import Player, parse_lineup

PERSON = "you"
DEFAULT_BOTS = ("expert",)


class LiveGame:
    """A game that waits for the person's move, or is over."""

    def __init__(self, path: Path, record: GameRecord, sitting: Sitting, lineup: list[Player]) -> None:
        self.path = path
        self.record = record
        self.seat = sitting.seat
        self._sitting = sitting
        others = [who for who in range(record.players) if who + 1 != self.seat]
        self._bots = {who: Bot(bot, record.rules, record.players, who) for who, bot in zip(others, lineup, strict=True)}
        self.strategies = [player.label for player in lineup]
        self.strategies.insert(self.seat - 1, PERSON)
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
        luck = key_of(self._sitting.seed, f"play/card/{len(self._events)}") % (1 << LUCK_BITS)
        take_step(self.position, option, luck, self._events)

    def _choose(self) -> int | None:
        """A bot's option, or the person's where drawing leaves no choice."""
        game = self.position.game
        if game.seat in self._bots:
            self._asked += 1
            return self._bots[game.seat].choose(game, key_of(self._sitting.seed, f"play/bot/{self._asked}"))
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
        saved_game.save(self.path, self.record, self.strategies, self._sitting)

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


def _go_on(path: Path, asked: PlayArguments) -> LiveGame:
    record, sitting = saved_game.load(path)
    named = each_named(asked.strategies)
    lineup = parse_lineup(named) if named != sitting.bots else []
    for differs, told in (
        (lineup and not saved_game.is_renaming(sitting, lineup), f"bots {', '.join(sitting.bots)}"),
        (asked.seat not in (None, sitting.seat), f"seat {sitting.seat}"),
        (asked.seed not in (None, sitting.seed), f"seed {sitting.seed}"),
        (asked.names_rules and asked.rules_asked() != record.rules, record.rules.summary()),
    ):
        if differs:
            fix = ("Give just ", OUT, " to go on with it, or another ", OUT, ".")
            raise InputError(f"{path} holds a game with {told}. ", *fix)
    lineup, folder = (lineup, Path()) if lineup else saved_game.find_bots(path, sitting, bool(named))
    return LiveGame(path, record, sitting.with_bots(named or sitting.bots, lineup, folder, path), lineup)


def _start(path: Path, asked: PlayArguments) -> LiveGame:
    named = each_named(asked.strategies) or list(DEFAULT_BOTS)
    if len(named) >= MAX_PLAYERS:
        raise InputError(f"Name one to three bots, not {len(named)}: you take a seat too.")
    seat = whole(Argument("seat"), 1 if asked.seat is None else asked.seat, 1, len(named) + 1)
    record = GameRecord(asked.rules_asked(), len(named) + 1, [], [])
    record.rules.check_players(record.players)
    lineup = parse_lineup(named)
    sitting = Sitting(seat, seed_of(asked.seed), named).with_bots(named, lineup, Path(), path)
    return LiveGame(path, record, sitting, lineup)


@contextmanager
def sit_down(asked: PlayArguments) -> Iterator[LiveGame]:
    """Go on with the game in `out`, or start one there. Nobody else can play it meanwhile."""
    path = Path(asked.out or new_folder_name("play").with_suffix(".jsonl"))
    with saved_game.held(path):
        yield _go_on(path, asked) if path.exists() else _start(path, asked)
