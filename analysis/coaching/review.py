"""`review`: how each seat's chance moved through a game, by luck or by choice, and the costliest choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any, cast

import numpy as np

from lfsim.analysis.arguments import File, whole
from lfsim.analysis.coaching.arguments import CALIBRATION_GAMES, ReviewArguments, game_source
from lfsim.analysis.coaching.calibration import calibration_of
from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.coaching.game_page import game_page, warnings_heard
from lfsim.analysis.coaching.mistakes import USUAL_GAMES, Mistake, PlayedChoice, choices_in, mistakes_in
from lfsim.analysis.coaching.playing_on import PlayingOn, playing_on
from lfsim.analysis.coaching.review_text import calibration_parts, certain_results, review_parts
from lfsim.analysis.coaching.telling import Line, Telling, told_as_html
from lfsim.analysis.python_calls import taking
from lfsim.analysis.results import run_in
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import write_new_files
from lfsim.simcore.limits import MAX_GAMES
from lfsim.simcore.messages import Argument, Call, Message
from lfsim.simcore.narration.board_words import legend_rows
from lfsim.simcore.narration.turn_words import turn_text
from lfsim.simcore.records.game_files import read_game
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay, replay
from lfsim.strategies.lookahead.endgame import CertainResult

_TINY = 1e-12


@dataclass(frozen=True)
class Review:
    summary: dict[str, Any]
    _legend: Sequence[Line] = ()

    def parts(self) -> Telling:
        return calibration_parts(self.summary) if "bands" in self.summary else review_parts(self.summary, self._legend)

    def _repr_html_(self) -> str:
        return told_as_html(self.parts())


def _with_causes(curve: list[dict[str, Any]], mistakes: list[Mistake]) -> list[dict[str, Any]]:
    """A choice is charged what a confirmed mistake lost against the best turn found. The rest of a swing is luck."""
    points = []
    for before, point in zip([curve[0], *curve], curve, strict=False):
        swing = np.subtract(point["chances"], before["chances"])
        made = (mistake for mistake in mistakes if before["event"] < mistake.choice.event <= point["event"])
        choice = sum((mistake.effect for mistake in made), np.zeros_like(swing))
        points.append(point | {"luck": (swing - choice + 0.0).tolist(), "choice": (choice + 0.0).tolist()})
    return points


def _seat_row(who: int, points: list[dict[str, Any]], mistakes: list[Mistake]) -> dict[str, Any]:
    own = sum((float(mistake.effect[who]) for mistake in mistakes if mistake.seat == who), 0.0)
    return {
        "seat": who + 1,
        "start": points[0]["chances"][who],
        "luck": sum(point["luck"][who] for point in points),
        "own_choices": own,
        "others_choices": sum(point["choice"][who] for point in points) - own,
        "end": points[-1]["chances"][who],
    }


def _certain_row(choice: PlayedChoice, certain: CertainResult) -> dict[str, Any]:
    game = choice.position.game
    row = {"seat": game.seat + 1, "round": game.round, "event": choice.event, **certain.to_json()}
    return row | {"missed_turn": turn_text(choice.position, certain.steps)} if choice.misses_certain_win else row


def _correct_curve(curve: list[dict[str, Any]], row: dict[str, Any]) -> None:
    """What is proved takes the place of the network's guess, so that no seat is blamed for a game already lost."""
    point = next(point for point in reversed(curve) if point["event"] < row["event"])
    chances = np.array(point["chances"]) + _TINY
    if row["winner"]:
        chances = np.eye(len(chances))[row["winner"] - 1]
    else:
        chances[row["seat"] - 1] = 0
    point["chances"] = (chances / chances.sum()).tolist()


def _take_out_foreseen(curve: list[dict[str, Any]], mistake: Mistake) -> None:
    """Where `expert` would miss the better turn too, the chances before it hold that loss already. It is taken out.

    Otherwise the cards that led there would be blamed. The same games were played on, so those points are equal.
    """
    if later := [point for point in curve if point["event"] >= mistake.choice.event]:
        avoided = (later[0]["chances"] - mistake.effect).clip(_TINY)
        avoided, seat = avoided / avoided.sum(), mistake.choice.position.game.seat
        # Before the lines were shown, the cards might not have offered the better turn.
        this_round = [point for point in curve[: -len(later)] if point["round"] == later[0]["round"]]
        lines_shown = [point for point in this_round if point["after"] in ("drawing", "turn")]
        if lines_shown and (before := lines_shown[-1]["chances"])[seat] < avoided[seat]:
            for point in takewhile(lambda point: point["chances"] == before, reversed(lines_shown)):
                point["chances"] = avoided.tolist()


def review_of(record: GameRecord, playing: PlayingOn, games: int) -> dict[str, Any]:
    curve = chance_curve(record)
    choices = choices_in(record)
    end = replay(record)
    mistakes = mistakes_in(choices, end.game, playing, games)
    certain = [_certain_row(choice, choice.certain) for choice in choices if choice.certain]
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.choice.event):
        _take_out_foreseen(curve, mistake)
    for row in certain:
        _correct_curve(curve, row)
    points = _with_causes(curve, mistakes)
    return {
        "seed": playing.seed,
        "by": playing.label,
        **end.outcome(),
        "certain": certain,
        "chances": points,
        "seats": [_seat_row(who, points, mistakes) for who in range(record.players)],
        "mistakes": [mistake.row() for mistake in mistakes],
        "warnings": playing.warnings(Replay(record).position, games),
    }


def _record_of(asked: ReviewArguments) -> tuple[GameRecord, list[str]]:
    """The game, and who played it if that is known."""
    if not isinstance(asked.source, dict) and asked.game is not None:
        return run_in(asked.source).replayed(asked.table, whole("The game's number", asked.game, 0, MAX_GAMES))
    record = read_game(game_source(asked.source), asked.rules_asked(), asked.encoding)
    return record, list(record.strategies or ())


@taking(ReviewArguments)
def review(asked: ReviewArguments) -> Review:
    """Review a record, or a game of a run folder. With `calibration`, set a run's stated chances against its wins."""
    source = game_source(asked.source)
    path = source if isinstance(source, Path) else Path("the record")
    is_stored = path.is_dir() or asked.game is not None or asked.calibration
    if is_stored and source is not path:
        raise InputError("A record is one game. Give it alone, or else name a run folder.")
    if is_stored and asked.names_rules:
        given = next(name for name in ("rules", "settings", "animals", "trees") if getattr(asked, name))
        raise InputError("A stored game has its own rules. Leave out ", Argument(given), ".")
    if is_stored and (asked.game is None) != asked.calibration:
        other_way = Message(", or else check them all with ", Argument("calibration", True), ".")
        raise InputError("Name one game, as in ", Call("review", (path, 0)), other_way)
    if asked.calibration:
        run = run_in(cast(File, asked.source))
        return Review(calibration_of(run, asked.table, asked.games or CALIBRATION_GAMES, asked.workers))
    with warnings_heard() as about_the_record:
        record, strategies = _record_of(asked)
    if not record.events:
        raise InputError(f"Nothing has been played in {path}, so it has no review. Try ", Call("advise", (path,)), ".")
    if asked.html and Path(asked.html).exists():
        raise InputError(f"{asked.html} already exists, and is left as it is. Choose another name or move it.")
    with playing_on(asked, record.rules, record.players) as playing:
        summary = review_of(record, playing, playing.games_for(asked.games, USUAL_GAMES))
    if strategies:
        summary["strategies"] = strategies
    if asked.html:
        title = f"Review of {path.name}, game {asked.game}" if is_stored else f"Review of {path.name}"
        players = strategies or ["player"] * record.players
        warnings = [*about_the_record, *summary["warnings"]]
        findings = list(certain_results(summary))
        page = game_page(record, players, title, summary["chances"], summary["mistakes"], warnings, findings)
        write_new_files({Path(asked.html): page})
        summary["page"] = str(asked.html)
    return Review(summary, [Line(text, label) for label, text in legend_rows(record.rules, record.players)])
