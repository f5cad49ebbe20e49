"""`show`: one stored game, played again and retold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from lfsim.analysis.arguments import whole
from lfsim.analysis.coaching.arguments import ShowArguments
from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.coaching.game_page import game_page
from lfsim.analysis.coaching.playing_on import warnings_about_the_network
from lfsim.analysis.python_calls import taking
from lfsim.analysis.reports.checks import warnings_about
from lfsim.analysis.results import run_in
from lfsim.analysis.runs.output_ledger import OutputLedger
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.samples import samples_of
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.files import write_new_files
from lfsim.simcore.limits import MAX_GAMES
from lfsim.simcore.messages import Argument
from lfsim.simcore.narration.story import story_of
from lfsim.simcore.records.game_files import position_json, position_toml
from lfsim.simcore.records.points import position_at
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.heuristic.explaining import explained_choices


@dataclass(frozen=True)
class Retelling:
    title: str
    summary: dict[str, Any] = field(repr=False)  # the story; with `record` the record, and with `html` the page's path
    rules: Rules = field(repr=False)
    _draw: Callable[[], str] | None = field(default=None, repr=False, compare=False)

    def _repr_html_(self) -> str | None:
        if self._draw is None:
            return None
        return f'<iframe srcdoc="{escape(self._draw())}" width="100%" height="760"></iframe>'


def _warnings(run: Run, table: int) -> list[str]:
    """Those of the game's run, and any about `expert`, whose chances the page draws."""
    sample = samples_of(run)[table]
    return list(dict.fromkeys([*run.warnings(), *warnings_about([sample]), *warnings_about_the_network(sample.setup)]))


@taking(ShowArguments)
def show(asked: ShowArguments) -> Retelling:
    """Retell one stored game. Games count from 0. `html=True` draws it on a page in the run folder.

    `position` gives a position file's text as `summary["toml"]`: 7 is round 7's start, and "7:2" seat 2's turn in it.
    `why` adds `summary["why"]`: the terms behind each choice of a heuristic.
    """
    game = whole("The game's number", asked.game, 0, MAX_GAMES)
    table = whole(Argument("table"), asked.table, 0, MAX_GAMES)
    wants_page = asked.html not in (None, False)
    wanted = {"record": asked.record, "position": asked.position is not None, "html": wants_page, "why": asked.why}
    if len(views := [Argument(name) for name, is_wanted in wanted.items() if is_wanted]) > 1:
        raise InputError(views[-1], " cannot go with ", views[0], ". Keep one.")
    run = run_in(asked.folder)
    played, strategies = run.replayed(table, game)
    setups = run.manifest.setups
    seed = run.manifest.seed
    title = f"Game {game} of seed {seed}" + (f", {setups[table].label}" if len(setups) > 1 else "")
    if asked.record:
        return Retelling(title, played.to_json() | {"strategies": strategies}, played.rules)
    if asked.position is not None:
        event, found = position_at(played, str(asked.position))
        text = position_toml(found, played, f"{title}, before event {event}")
        return Retelling(title, {"format": 1, "position": position_json(found, played), "toml": text}, played.rules)

    def draw() -> str:
        return game_page(played, strategies, title, chance_curve(played), warnings=_warnings(run, table))

    if not wants_page:
        story = story_of(played) | {"game": game, "seed": seed, "strategies": strategies}
        if asked.why:
            story["why"] = explained_choices(run.chunk(table, range(game, game + 1)))
            if not story["why"]:
                warn(Argument("why"), " explains the heuristics, and none of them made a choice in this game.")
        return Retelling(title, story, played.rules, draw)
    for warning in _warnings(run, table):
        warn(warning)
    if asked.html is True or not asked.html:
        name = f"game-{table}-{game}.html" if table else f"game-{game}.html"
        path = OutputLedger(run.folder).write(run.folder / name, draw())
    else:
        write_new_files({(path := Path(asked.html)): draw()})
    return Retelling(title, {"page": str(path)}, played.rules, draw)
