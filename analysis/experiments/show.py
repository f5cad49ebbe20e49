"""`show`: one stored game, played again and retold."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lfsim.analysis.experiments.arguments import File, whole
from lfsim.analysis.python_calls import for_python
from lfsim.analysis.reports.pages import render
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.files import write_atomically, write_new_files
from lfsim.simcore.limits import MAX_GAMES
from lfsim.simcore.records.story import story_of
from lfsim.simcore.rulebook.rules import Rules


def ending(story: dict[str, Any]) -> str:
    winners = [
        f"seat {seat} ({story['strategies'][seat - 1]}) by {' and '.join(conditions)}"
        for seat, conditions in zip(story["winners"], story["conditions"], strict=True)
    ]
    if not winners:
        return f"Nobody had won after round {story['rounds']}: the game is unfinished."
    return f"Won in round {story['rounds']}: {'; shared with '.join(winners)}."


@dataclass(frozen=True)
class Retelling:
    title: str
    summary: dict[str, Any] = field(repr=False)  # the story; with `record` the record, and with `html` the page's path
    rules: Rules = field(repr=False)


@for_python
def show(
    folder: File, game: int, *, table: int = 0, record: bool = False, html: File | bool | None = None
) -> Retelling:
    """Retell one stored game. Games count from 0. `html=True` draws it on a page in the run folder."""
    game, number = whole("The game's number", game, 0, MAX_GAMES), whole("--table", table, 0, MAX_GAMES)
    run = Run.load(Path(folder))
    played, strategies = run.replayed(number, game)
    setups, seed = run.manifest.setups, run.manifest.seed
    title = f"Game {game} of seed {seed}" + f", {setups[number].label}" * (len(setups) > 1)
    if record:
        return Retelling(title, played.to_json() | {"strategies": strategies}, played.rules)
    story = story_of(played) | {"game": game, "seed": seed, "strategies": strategies}
    if html is None or html is False:
        return Retelling(title, story, played.rules)
    symbols = {animal.name: animal.symbol for animal in played.rules.animals}
    page = render(
        "game.html", **story, title=title, ending=ending(story), rules=played.rules.at(played.players), symbols=symbols
    )
    if html is True or not html:
        write_atomically(path := run.folder / f"game-{f'{number}-' if number else ''}{game}.html", page)
    else:
        write_new_files({(path := Path(html)): page})
    return Retelling(title, {"page": str(path)}, played.rules)
