"""`review`: how each seat's chance moved through a game, by luck or by choice, and the costliest choices."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lfsim.analysis.arguments import File, Named, Settings, count, whole
from lfsim.analysis.coaching.calibration import calibration_of
from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.coaching.game_page import game_page
from lfsim.analysis.coaching.mistakes import USUAL_GAMES, Mistake, mistakes_in
from lfsim.analysis.coaching.playing_on import PlayingOn, playing_on
from lfsim.analysis.coaching.review_text import calibration_parts, review_parts
from lfsim.analysis.coaching.telling import Telling, told_as_html
from lfsim.analysis.experiment import rules_named
from lfsim.analysis.python_calls import for_python
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import write_new_files
from lfsim.simcore.limits import MAX_GAMES
from lfsim.simcore.records.game_files import read_game
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay, replay
from lfsim.strategies.registry import ADVISER


@dataclass(frozen=True)
class Review:
    summary: dict[str, Any]

    def parts(self) -> Telling:
        return calibration_parts(self.summary) if "bands" in self.summary else review_parts(self.summary)

    def _repr_html_(self) -> str:
        return told_as_html(self.parts())


def _with_causes(curve: list[dict[str, Any]], mistakes: list[Mistake]) -> list[dict[str, Any]]:
    """A turn holds no chance, and a refill no choice. Drawing is luck, but for the mistakes confirmed in it."""
    points = []
    for before, point in zip([curve[0], *curve], curve, strict=False):
        swing = np.subtract(point["chances"], before["chances"])
        choice = swing * (point["after"] == "turn")
        if point["after"] == "drawing":
            choice += sum(one.effect for one in mistakes if before["event"] < one.choice.event <= point["event"])
        points.append(point | {"luck": (swing - choice + 0.0).tolist(), "choice": (choice + 0.0).tolist()})
    return points


def _seat_row(who: int, points: list[dict[str, Any]], mistakes: list[Mistake]) -> dict[str, Any]:
    own = sum(point["choice"][who] for point in points if point["seat"] == who + 1)
    own += sum(float(one.effect[who]) for one in mistakes if one.is_drawing and one.choice.position.game.seat == who)
    return {
        "seat": who + 1,
        "start": points[0]["chances"][who],
        "luck": sum(point["luck"][who] for point in points),
        "own_choices": own,
        "others_choices": sum(point["choice"][who] for point in points) - own,
        "end": points[-1]["chances"][who],
    }


def _review_of(record: GameRecord, playing: PlayingOn, games: int) -> dict[str, Any]:
    curve, mistakes = chance_curve(record), mistakes_in(record, playing, games)
    points = _with_causes(curve, mistakes)
    return {
        "seed": playing.seed,
        "by": playing.label,
        **replay(record).outcome(),
        "chances": points,
        "seats": [_seat_row(who, points, mistakes) for who in range(record.players)],
        "mistakes": [mistake.row() for mistake in mistakes],
        "warnings": playing.warnings(Replay(record).position, games),
    }


@for_python
def review(
    source: File,
    game: int | None = None,
    *,
    table: int = 0,
    calibration: bool = False,
    html: File | None = None,
    by: Named = ADVISER,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    no_jit: bool = False,
    rules: File | None = None,
    settings: Settings | None = None,
    animals: File | None = None,
    trees: File | None = None,
    encoding: str | None = None,
) -> Review:
    """Review a record, or a game of a run folder. With `calibration`, set a run's stated chances against its wins."""
    path, setup_number, known = Path(source), whole("--table", table, 0, MAX_GAMES), dict[str, Any]()
    is_stored = path.is_dir() or game is not None or calibration
    if is_stored and (rules or settings or animals or trees):
        raise InputError("A stored game has its own rules. Leave out --rules, --set, --animals and --trees.")
    if is_stored and (game is None) != calibration:
        raise InputError(f"Name one game, as in `lfsim review {path} 0`, or else check them all with --calibration.")
    if calibration:
        most_games = MAX_GAMES if games is None else count("--games", games)
        return Review(calibration_of(Run.load(path), setup_number, most_games))
    if is_stored:
        game = whole("The game's number", game, 0, MAX_GAMES)
        record, known["strategies"] = Run.load(path).replayed(setup_number, game)
    else:
        record = read_game(path, rules_named(rules, settings, animals, trees, encoding), encoding)
        known |= {"strategies": record.strategies} if record.strategies else {}
    if not record.events:
        raise InputError(f"Nothing has been played in {path}, so it has no review. Try `lfsim advise {path}`.")
    if html and Path(html).exists():
        raise InputError(f"{html} already exists, and is left as it is. Choose another name or move it.")
    with playing_on(by, record.rules, record.players, seed, workers, not no_jit) as playing:
        summary = _review_of(record, playing, playing.games_for(games, USUAL_GAMES))
    if html:
        title = f"Review of {path.name}" + f", game {game}" * is_stored
        players = known.get("strategies", ["player"] * record.players)
        write_new_files({Path(html): game_page(record, players, title, summary["chances"], summary["mistakes"])})
        known["page"] = str(html)
    return Review(summary | known)
