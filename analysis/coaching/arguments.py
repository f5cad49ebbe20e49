"""The arguments of `play`, `advise`, `review`, `show` and `replay`."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

from lfsim.analysis.arguments import (
    Arguments,
    Between,
    File,
    Named,
    NoJit,
    RuleArguments,
    Seed,
    Spec,
    Strategies,
    Workers,
    count,
    path,
)
from lfsim.simcore.limits import MAX_GAMES
from lfsim.simcore.messages import Argument

_POSITION = (
    "Print a position file: 7 is the start of round 7, 7:2 seat 2's turn in it, event=240 just before that event. "
    "By default the last turn."
)
_ADVICE_GAMES = "Games played on from each of the best turns. By default 2000, or fewer for a slow strategy."
# Each takes about a second.
CALIBRATION_GAMES = 300
_REVIEW_GAMES = (
    "Games that confirm each mistake. By default 1000, or fewer for a slow strategy. "
    f"With {{calibration}}: the most games to read, by default {CALIBRATION_GAMES}."
)
Table = Annotated[int, Spec("Which line-up or setting, in a run of several.", "N", Between(0, MAX_GAMES))]
GameGiven = File | dict[str, Any]  # in Python, a record or a position may be given as it is


def _file_or_game(what: Argument, given: Any) -> Any:
    return given if isinstance(given, dict) else path(what, given)


def _file_or_games(what: Argument, given: Any) -> Any:
    return given if isinstance(given, list) else _file_or_game(what, given)


def game_source(given: Any) -> Path | dict[str, Any]:
    return given if isinstance(given, dict) else Path(path("The game", given))


@dataclass(frozen=True)
class PlayArguments(RuleArguments):
    """Play against one to three bots, by default one expert. The game is saved after every move."""

    command = "play"

    strategies: Strategies = ()
    _: KW_ONLY
    out: Annotated[File | None, Spec("Where the game is saved. If it holds one, that game goes on.", "FILE")] = None
    seat: Annotated[int | None, Spec("Your seat, by default 1. The bots take the others in order.", "N")] = None
    seed: Seed = None


@dataclass(frozen=True, kw_only=True)
class PlayingOnArguments(RuleArguments):
    by: Annotated[Named, Spec("Who plays on, in every seat.", "STRATEGY")] = "expert"
    seed: Seed = None
    workers: Workers = None
    no_jit: NoJit = False


@dataclass(frozen=True)
class AdviseArguments(PlayingOnArguments):
    """Rank the whole turns open in a position, or where a record stops."""

    command = "advise"

    file: Annotated[GameGiven | None, Spec(check=_file_or_game)] = None
    _: KW_ONLY
    new: Annotated[File | None, Spec("Write a commented position to edit.", "FILE.toml")] = None
    games: Annotated[int | None, Spec(_ADVICE_GAMES, check=count)] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.new:
            self.warn_if_given([name for name in vars(self) if name not in ("file", "new")], "with ", Argument("new"))


@dataclass(frozen=True)
class ReviewArguments(PlayingOnArguments):
    """Find where a game was won and lost: luck, choices and the costliest mistakes.

    Name a record, or a run folder and a game's number.
    """

    command = "review"

    source: Annotated[GameGiven, Spec(metavar="FILE|DIR", check=_file_or_game)]
    game: Annotated[int | None, Spec()] = None
    _: KW_ONLY
    table: Table = 0
    calibration: Annotated[bool, Spec("Set the chances stated in a run's games against who won.")] = False
    html: Annotated[File | None, Spec("Also draw the game, its chances and its mistakes on a page.", "FILE")] = None
    games: Annotated[int | None, Spec(_REVIEW_GAMES, check=count)] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.calibration:
            self.warn_if_given(["html", "by", "seed", "no_jit"], "with ", Argument("calibration", True))
        if self.calibration or self.game is not None:
            self.warn_if_given(["encoding"], "on a run folder")
        else:
            self.warn_if_given(["table"], "without a run folder and a game's number")


@dataclass(frozen=True)
class ShowArguments(Arguments):
    """Retell one stored game round by round. Games count from 0."""

    command = "show"

    folder: Annotated[File, Spec(metavar="DIR")]
    game: Annotated[int, Spec()]
    _: KW_ONLY
    table: Table = 0
    record: Annotated[bool, Spec("Print the game's record.")] = False
    why: Annotated[bool, Spec("Give the terms behind each choice of a heuristic, in points.")] = False
    position: Annotated[str | int | None, Spec(_POSITION, "[POINT]", bare="")] = None
    html: Annotated[
        File | bool | None, Spec("Draw the game on a page, by default in the run folder.", "[FILE]", bare="")
    ] = None


@dataclass(frozen=True)
class ReplayArguments(RuleArguments):
    """Check game records against the rules, and score them."""

    command = "replay"

    file: Annotated[GameGiven | list[dict[str, Any]], Spec(check=_file_or_games)]
