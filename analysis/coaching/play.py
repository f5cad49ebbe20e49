"""`play`: a person against bots. The record is the game: it is saved after every move, and all else follows from it."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lfsim.analysis.arguments import each_named, seed_of, whole
from lfsim.analysis.coaching import saved_game
from lfsim.analysis.coaching.arguments import PlayArguments
from lfsim.analysis.coaching.dealing import is_blind_draw, luck_by_event, luck_of_step
from lfsim.analysis.coaching.saved_game import BY_PILE, OUT, Sitting
from lfsim.analysis.reports.learned_checks import unfamiliar_rules
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.engine import drawing
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.messages import Argument
from lfsim.simcore.narration.typed_moves import play_typed, verb_of
from lfsim.simcore.native.structs import address_of, bytes_of
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import foreseen, play_to_outside_choice, take_step
from lfsim.simcore.positions.position import Position, Steps
from lfsim.simcore.records import refusals, replaying
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.writing import with_events
from lfsim.simcore.terms import DRAW, DRAWING, ENOUGH, GAME_OVER
from lfsim.strategies.asking import Bot
from lfsim.strategies.loading.player_spec import Player, parse_lineup
from lfsim.strategies.training_range import as_stored_with

PERSON = "you"
DEFAULT_BOTS = ("expert",)


class _Rival(Bot):
    """A bot whose memory can be put back as it was."""

    def memory(self) -> bytes:
        return bytes_of(self._mind)

    def recall(self, memory: bytes) -> None:
        ctypes.memmove(address_of(self._mind), memory, len(memory))


@dataclass(frozen=True)
class _Bookmark:
    """What an undo must put back, beside the events."""

    asked: int
    blind_draws: tuple[int, ...]
    memories: dict[int, bytes]


class LiveGame:
    """A game where its record stops. Nothing is played or saved until it is asked for."""

    def __init__(self, path: Path, record: GameRecord, sitting: Sitting, lineup: list[Player]) -> None:
        self.path = path
        self.record = record
        self.seat = sitting.seat
        self._sitting = sitting
        others = [who for who in range(record.players) if who + 1 != self.seat]
        lineup = [as_stored_with(player, sitting.weights) for player in lineup]
        self._bots = {
            who: _Rival(bot, record.rules, record.players, who) for who, bot in zip(others, lineup, strict=True)
        }
        for bot in self._bots.values():
            bot.forget(sitting.seed)
        self.strategies = [player.label for player in lineup]
        self.strategies.insert(self.seat - 1, PERSON)
        self._lineup = lineup
        self._asked = 0
        self._blind_draws = [0] * record.players
        self._bookmarks: dict[int, _Bookmark] = {}  # at the person's choices, by the events before each
        self.position = Position(record.rules, record.players)
        self._events: list[Event] = []
        if record.market or record.start:
            self._take_up()

    @cached_property
    def warnings(self) -> list[str]:
        """Why a bot may play worse than it should."""
        table = Setup("", self.record.rules, (*self._lineup, self._lineup[0])).settled()
        doubts = [warning for player in dict.fromkeys(self._lineup) for warning in player.warnings]
        return doubts + [doubt.text for doubt in unfamiliar_rules([table]) if not doubt.is_note]

    @property
    def is_over(self) -> bool:
        return self.position.game.decision == GAME_OVER

    @property
    def is_persons_move(self) -> bool:
        """A step of drawing that leaves no choice is taken for the person."""
        position = self.position
        is_forced = position.game.decision == DRAWING and position.only_option is not None
        return position.is_at_choice and position.game.seat + 1 == self.seat and not is_forced

    @property
    def undos(self) -> int:
        return len(self._sitting.undos)

    @property
    def can_undo(self) -> bool:
        return self._sitting.deal == BY_PILE and any(events < len(self._events) for events in self._bookmarks)

    def _count_draw(self, option: int) -> None:
        if is_blind_draw(self.position.game, option):
            self._blind_draws[self.position.game.seat] += 1

    def _take(self, option: int) -> None:
        seed = self._sitting.seed
        if self._sitting.deal == BY_PILE:
            luck = luck_of_step(self.position.game, option, seed, self._blind_draws)
        else:
            luck = luck_by_event(seed, len(self._events))
        self._count_draw(option)
        take_step(self.position, option, luck, self._events)

    def _choose(self) -> int | None:
        """A bot's option, or the person's where there is no choice."""
        game = self.position.game
        if game.seat in self._bots:
            self._asked += 1
            return self._bots[game.seat].choose(game, key_of(self._sitting.seed, f"play/bot/{self._asked}"))
        if not self.is_persons_move:
            return self.position.only_option
        memories = {who: bot.memory() for who, bot in self._bots.items()}
        self._bookmarks[len(self._events)] = _Bookmark(self._asked, tuple(self._blind_draws), memories)
        return None

    def _take_up(self) -> None:
        """The bots are asked again at each of their decisions, so that they remember what they did before."""

        def ask_again(option: int) -> None:
            if self.position.is_at_choice:
                self._choose()
                self._count_draw(option)

        replay = replaying.Replay(self.record)
        self.position, self._events = replay.position, replay.events
        self.position.before_step = ask_again
        for event in self.record.events:
            replay.play(event)
        replay.play_due()
        self.position.before_step = None
        if self.is_persons_move:
            self._choose()

    def _play_on(self, may_ask_bot: Callable[[], bool]) -> None:
        game = self.position.game

        def choose() -> int | None:
            return self._choose() if game.seat not in self._bots or may_ask_bot() else None

        play_to_outside_choice(game, choose, self._take)
        self._save()

    def play_others(self) -> None:
        """Until it is the person's move, or the game is over."""
        self._play_on(lambda: True)

    def play_one_turn(self) -> None:
        """One bot's actions, or else the bots' drawing."""
        game = self.position.game
        turns: set[tuple[int, int | None]] = set()

        def is_same_turn() -> bool:
            turns.add((game.round, None if game.decision == DRAWING else game.seat))
            return len(turns) == 1

        self._play_on(is_same_turn)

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
        self.play_others()

    def draw_while_safe(self) -> None:
        """As `take`."""
        self._draw(while_safe=True)
        self._play_on(lambda: False)

    def take(self, steps: Steps) -> None:
        """Make a move that is given as the engine's options, and leave the bots waiting."""
        if not is_whole_move(self.position, steps):
            raise InputError("That move cannot be made now.")
        for option in steps:
            self._take(option)
        self._play_on(lambda: False)

    def undo(self) -> None:
        """Go back to before the person's last move. The cards to come stay as they were."""
        if self._sitting.deal != BY_PILE:
            raise InputError("An earlier lfsim began this game. An undo would change its cards, so it has none.")
        if not self.can_undo:
            raise InputError("You have made no move to take back.")
        self._bookmarks = {events: mark for events, mark in self._bookmarks.items() if events < len(self._events)}
        kept = max(self._bookmarks)
        moves = [str(event) for event in self._events[kept:] if event.seat == self.seat]
        self.record = with_events(self.record, self._events[:kept])
        replay = replaying.replay(self.record)
        self.position, self._events = replay.position, replay.events
        self._asked = self._bookmarks[kept].asked
        self._blind_draws = list(self._bookmarks[kept].blind_draws)
        for who, memory in self._bookmarks[kept].memories.items():
            self._bots[who].recall(memory)
        note = {"round": self.position.game.round, "after": len(self.record.events), "taken_back": moves}
        self._sitting = replace(self._sitting, undos=(*self._sitting.undos, note))
        self._save()


def after_steps(position: Position, steps: Steps) -> Position | None:
    """A copy in which the seat to move has taken steps of one turn; None if it may not."""
    after = position.copy()
    for option in steps:
        is_own = after.is_at_choice and after.game.seat == position.game.seat
        if not (is_own and option >= 0 and after.allows(option)):
            return None
        after.step(option)
    return after


def is_whole_move(position: Position, steps: Steps) -> bool:
    """Whether steps are one of drawing, or else whole events of one turn. Only those can be saved."""
    if not steps or not (after := after_steps(position, steps)):
        return False
    if position.game.decision == DRAWING:
        return len(steps) == 1
    return not (after.allows(ENOUGH) or foreseen(position, steps)[-1].is_unfinished)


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
        game = _go_on(path, asked) if path.exists() else _start(path, asked)
        game.play_others()
        yield game
