"""`show`: one stored game, played again and retold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from lfsim.analysis.arguments import File, whole
from lfsim.analysis.coaching.chance_curve import chance_curve
from lfsim.analysis.coaching.game_page import game_page
from lfsim.analysis.python_calls import for_python
from lfsim.analysis.runs.output_ledger import OutputLedger
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.files import write_new_files
from lfsim.simcore.limits import MAX_GAMES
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
        return (
            None
            if self._draw is None
            else f'<iframe srcdoc="{escape(self._draw())}" width="100%" height="760"></iframe>'
        )


@for_python
def show(
    folder: File,
    game: int,
    *,
    table: int = 0,
    record: bool = False,
    why: bool = False,
    position: str | int | None = None,
    html: File | bool | None = None,
) -> Retelling:
    """Retell one stored game. Games count from 0. `html=True` draws it on a page in the run folder.

    `position` gives a position file's text as `summary["toml"]`: 7 is round 7's start, and "7:2" seat 2's turn in it.
    `why` adds `summary["why"]`: the terms behind each choice of a heuristic.
    """
    game, number = whole("The game's number", game, 0, MAX_GAMES), whole("--table", table, 0, MAX_GAMES)
    run = Run.load(Path(folder))
    played, strategies = run.replayed(number, game)
    setups, seed = run.manifest.setups, run.manifest.seed
    title = f"Game {game} of seed {seed}" + f", {setups[number].label}" * (len(setups) > 1)
    if why and (record or position is not None or html not in (None, False)):
        raise InputError("--why adds to the retelling, so it cannot go with --record, --position or --html. Keep one.")
    if record:
        return Retelling(title, played.to_json() | {"strategies": strategies}, played.rules)
    if position is not None:
        event, found = position_at(played, str(position))
        text = position_toml(found, played, f"{title}, before event {event}")
        return Retelling(title, {"format": 1, "position": position_json(found, played), "toml": text}, played.rules)

    def draw() -> str:
        return game_page(played, strategies, title, chance_curve(played))

    if html is None or html is False:
        story = story_of(played) | {"game": game, "seed": seed, "strategies": strategies}
        if why:
            story["why"] = explained_choices(setups[number].chunk(seed, range(game, game + 1)))
            if not story["why"]:
                warn("--why explains the heuristics, and none of them made a choice in this game.")
        return Retelling(title, story, played.rules, draw)
    page = draw()
    if html is True or not html:
        path = OutputLedger(run.folder).write(run.folder / f"game-{f'{number}-' if number else ''}{game}.html", page)
    else:
        write_new_files({(path := Path(html)): page})
    return Retelling(title, {"page": str(path)}, played.rules, draw)
