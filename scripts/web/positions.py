"""Positions that are set up by clicking: checking, saving and advising on them, and playing on from them."""

from dataclasses import replace

from lfsim.analysis.arguments import seed_of
from lfsim.analysis.coaching.advice_view import advice_view
from lfsim.analysis.coaching.play import DEFAULT_BOTS
from lfsim.analysis.coaching.playing_on import MOST_GAMES
from lfsim.analysis.coaching.ranking import USUAL_GAMES
from lfsim.analysis.coaching.table_view import View, board_view, rules_view
from lfsim.scripts.web.catalogue import toml_kind
from lfsim.scripts.web.errors import Conflict
from lfsim.scripts.web.fields import Fields
from lfsim.scripts.web.folder import Folder, plain_name
from lfsim.scripts.web.games import Games
from lfsim.scripts.web.jobs import Job, Jobs
from lfsim.scripts.web.records import cut_at, opened
from lfsim.scripts.web.rule_choices import chosen_rules
from lfsim.scripts.web.thinking import thinking
from lfsim.simcore.files import write_atomically
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.records.game_files import last_position, position_toml
from lfsim.simcore.records.reading import GameRecord, record_at

_TITLE = "A position, set up in lfsim's app"


def _checked(record: GameRecord) -> View:
    """What was typed stays as it was, so that what was left out is still only assumed."""
    position = last_position(record)
    spec = record.start if record.start and not record.events else spec_of(position)
    gift = {key: value for key, value in record.to_json().items() if key == "gift"}
    return {
        "position": spec.to_json() | gift,
        "choice": {"settings": record.rules.changes()},
        "rules": rules_view(record.rules, record.players),
        "board": board_view(position, hidden_too=False),
        "assumed": position.assumed,
        "toml": position_toml(position, record, _TITLE) + "\n",
    }


class Positions:
    def __init__(self, folder: Folder, jobs: Jobs, games: Games) -> None:
        self._folder = folder
        self._jobs = jobs
        self._games = games

    def _given(self, request: Fields) -> GameRecord:
        start = dict(request.get("position", dict))
        gift = start.pop("gift", None)
        rules = chosen_rules(self._folder, request)
        return record_at("This position", {"start": start, "gift": gift, "events": []}, rules)

    def check(self, request: Fields) -> View:
        return _checked(self._given(request))

    def open(self, request: Fields) -> View:
        return _checked(cut_at(opened(self._folder, request).record, request))

    def save(self, request: Fields) -> View:
        text = self.check(request)["toml"]
        name = plain_name(request.get("name", str, "").removesuffix(".toml"), "position")
        path = self._folder.inside(f"positions/{name}.toml")
        if path.exists() and not (request.get("replace", bool, False) and toml_kind(path) == "position"):
            raise Conflict(f"{path} already exists, and is left as it is. Choose another name.")
        write_atomically(path, text)
        return {"path": self._folder.name_of(path)}

    def advise(self, request: Fields) -> View:
        record = self._given(request)
        position = last_position(record)
        games = request.number("games", 1, MOST_GAMES, USUAL_GAMES)

        def work(job: Job) -> View:
            with thinking(record.rules, record.players, job) as playing:
                advice = advice_view(position, playing, games, ["player"] * record.players, is_hint=False)
                return advice | {"warnings": playing.warnings(position, games)}

        return self._jobs.start(work, "Trying the turns").to_json()

    def play(self, request: Fields) -> View:
        """The cards that the position leaves unknown are dealt at random."""
        record = self._given(request)
        position = last_position(record).dealt(seed_of(None))
        rivals = request.list_of("rivals", str, list(DEFAULT_BOTS) * (record.players - 1))
        return self._games.start(replace(record, start=spec_of(position)), position.game.seat + 1, rivals)
