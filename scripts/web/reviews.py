"""Stepping through a recorded game, finding its mistakes, and trying another move."""

import json

from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.coaching.mistakes import USUAL_GAMES
from lfsim.analysis.coaching.play import DEFAULT_BOTS
from lfsim.analysis.coaching.playing_on import MOST_GAMES
from lfsim.analysis.coaching.review import review_of
from lfsim.analysis.coaching.table_view import View, game_view, mistake_view
from lfsim.scripts.web.fields import Fields
from lfsim.scripts.web.folder import Folder
from lfsim.scripts.web.games import Games
from lfsim.scripts.web.jobs import Job, Jobs
from lfsim.scripts.web.records import Opened, cut_at, opened
from lfsim.scripts.web.thinking import thinking
from lfsim.simcore.errors import InputError
from lfsim.simcore.records.replaying import replay
from lfsim.strategies.registry import BUILT_IN

_IN_PLAY = "This game is still being played, so it is shown only as far as everybody has seen it."


class Reviews:
    def __init__(self, folder: Folder, jobs: Jobs, games: Games) -> None:
        self._folder = folder
        self._jobs = jobs
        self._games = games

    def _played(self, request: Fields) -> Opened:
        game = opened(self._folder, request)
        if not game.record.events:
            raise InputError(f"Nothing has been played in {game.title}, so it has no review yet.")
        return game

    def open(self, request: Fields) -> View:
        game = self._played(request)
        about = {"title": game.title, "warnings": [_IN_PLAY] if game.is_in_play else []}
        return game_view(game.record, game.strategies) | about | {"chances": []}

    def chances(self, request: Fields) -> View:
        """They take a second, which the board does not wait for."""
        return {"chances": chance_curve(self._played(request).record)}

    def review(self, request: Fields) -> View:
        game = self._played(request)
        record = game.record
        games = request.number("games", 1, MOST_GAMES, USUAL_GAMES)

        def work(job: Job) -> View:
            with thinking(record.rules, record.players, job) as playing:
                summary = review_of(record, playing, games)
            view = game_view(record, game.strategies)
            mistakes = [mistake_view(record, view, row) for row in summary["mistakes"]]
            return {key: summary[key] for key in ("seats", "chances", "warnings")} | {"mistakes": mistakes}

        key = json.dumps([record.to_json(), game.strategies, games])
        return self._jobs.start(work, "Looking for the costliest choices", key).to_json()

    def try_another(self, request: Fields) -> View:
        """A finished game of `play` lends its seed, so that the cards to come are those that came."""
        game = opened(self._folder, request)
        record = cut_at(game.record, request)
        position = replay(record).position
        if not position.is_at_choice:
            raise InputError("Nobody has a choice at that moment. Go back or on by a step.")
        seat = position.game.seat + 1
        others = [name for who, name in enumerate(game.strategies, start=1) if who != seat]
        rivals = request.list_of("rivals", str, [name if name in BUILT_IN else DEFAULT_BOTS[0] for name in others])
        return self._games.start(record, seat, rivals, game.sitting.seed if game.sitting else None)
