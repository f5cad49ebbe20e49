"""`advise`: the best whole turns in a position, or where a record stops."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lfsim.analysis.coaching.advice_text import advice_parts
from lfsim.analysis.coaching.arguments import AdviseArguments, PlayingOnArguments, game_source
from lfsim.analysis.coaching.playing_on import PlayingOn, playing_on
from lfsim.analysis.coaching.ranking import USUAL_GAMES, WORSE, Ranking, ranking
from lfsim.analysis.coaching.reasons import reasons_for
from lfsim.analysis.coaching.telling import Telling, told_as_html
from lfsim.analysis.python_calls import taking
from lfsim.simcore.engine.drawing import bust_chance
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import write_new_files
from lfsim.simcore.messages import Argument
from lfsim.simcore.narration.turn_words import turn_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.game_files import EXAMPLE, last_position, position_json, read_game
from lfsim.simcore.terms import DECISION_NAMES, DRAWING

HINT_GAMES = 600


@dataclass(frozen=True)
class Advice:
    summary: dict[str, Any]

    def parts(self) -> Telling:
        return advice_parts(self.summary)

    def _repr_html_(self) -> str:
        return told_as_html(self.parts())


def advice_from(ranked: Ranking, position: Position, playing: PlayingOn) -> dict[str, Any]:
    game = position.game
    turns = [ranked.row(trial) for trial in ranked.trials]
    options = [
        {"option": choice, "turn": turn_text(position, trial.turn.ways[choice]), **trial.chance().columns("win_rate")}
        for choice, trial in ranked.by_first_choice().items()
    ]
    return {
        "seed": playing.seed,
        "by": playing.label,
        "seat": game.seat + 1,
        "decision": DECISION_NAMES[game.decision],
        **({"bust_chance": bust_chance(game)} if game.decision == DRAWING else {}),
        "certain": ranked.certain and ranked.certain.to_json(),
        "turns": turns,
        "turns_found": ranked.found,
        "is_exhaustive": ranked.is_exhaustive,
        "options": options,
        "is_clear": all(turn["standing"] == WORSE for turn in turns[1:]),
        "assumed": position.assumed,
    }


def hint(position: Position, games: int = HINT_GAMES, seed: int = 0) -> dict[str, Any]:
    """For a seat at any decision, as a hint."""
    with playing_on(PlayingOnArguments(seed=seed), position.rules, position.game.players) as playing:
        ranked = ranking(position, playing, games, every_first_choice=False)
    advice = advice_from(ranked, position, playing)
    reasons = reasons_for(ranked.trials, is_to_mover=True)
    return advice | {"turns": [turn | {"reason": why} for turn, why in zip(advice["turns"], reasons, strict=True)]}


def _write_example(path: Path) -> Advice:
    if path.suffix.lower() != ".toml":
        raise InputError("A position's file name ends in .toml. Try ", Argument("new", path.with_suffix(".toml")), ".")
    write_new_files({path: EXAMPLE.read_bytes()})
    return Advice({"files": [str(path)]})


@taking(AdviseArguments)
def advise(asked: AdviseArguments) -> Advice:
    """Rank the whole turns open in a position, or where a record stops. `new` writes a position to edit instead."""
    if (asked.file is None) == (asked.new is None):
        raise InputError(
            "Name one position or record to advise on, or else write one to edit with ", Argument("new"), "."
        )
    if asked.new is not None:
        return _write_example(Path(asked.new))
    record = read_game(game_source(asked.file), asked.rules_asked(), asked.encoding)
    position = last_position(record)
    with playing_on(asked, record.rules, record.players) as playing:
        games = playing.games_for(asked.games, USUAL_GAMES)
        summary = advice_from(ranking(position, playing, games, every_first_choice=True), position, playing)
        summary["warnings"] = playing.warnings(position, games)
    return Advice(summary | {"position": position_json(position, record)})
