"""Commands about single games."""

from pathlib import Path
from typing import Any

import click

from lfsim.scripts import retelling
from lfsim.scripts.options import command, games_option, json_option, rules_options, seed_option, workers_option
from lfsim.scripts.printing import say, say_json
from lfsim.simcore.errors import InputError


@command("lfsim show my-run 17")
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("game", type=int)
@click.option(
    "--table", default=0, show_default=True, metavar="N", help="Which table of a tournament, sweep or cards run."
)
@click.option("--record", is_flag=True, help="Print the game's record.")
@click.option(
    "--html",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Draw the game on a page, by default in the run folder.",
)
@json_option
def show(folder: Path, game: int, table: int, record: bool, html: str | None, as_json: bool) -> None:
    """Retell one stored game round by round. Games count from 0."""
    from lfsim.analysis.reports.pages import render
    from lfsim.analysis.runs.stored_run import Run
    from lfsim.simcore.files import write_atomically, write_new_files
    from lfsim.simcore.records.story import story_of

    run = Run.load(folder)
    played, strategies = run.replayed(table, game)
    if record:
        return say_json(played.to_json() | {"strategies": strategies}, indent=None)
    story = story_of(played) | {"game": game, "seed": run.manifest.seed, "strategies": strategies}
    title = f"Game {game} of seed {run.manifest.seed}" + f", {run.manifest.setups[table].label}" * (
        len(run.manifest.setups) > 1
    )
    if html is not None:
        symbols = {animal.name: animal.symbol for animal in played.rules.animals}
        page = render(
            "game.html",
            **story,
            title=title,
            ending=retelling.ending(story),
            rules=played.rules.at(played.players),
            symbols=symbols,
        )
        path = Path(html) if html else folder / f"game-{f'{table}-' if table else ''}{game}.html"
        write_new_files({path: page}) if html else write_atomically(path, page)
        return say_json({"page": str(path)}) if as_json else say(f"Page: {path}")
    return say_json(story) if as_json else retelling.say_story(f"{title}, under {played.rules.summary()}", story)


@command("lfsim replay games.jsonl --json")
@click.argument("file", type=Path)
@rules_options
@json_option
def replay(file: Path, as_json: bool, **given: Any) -> int:
    """Check game records against the rules, and score them."""
    from lfsim.simcore.records import replaying
    from lfsim.simcore.records.reading import read_records
    from lfsim.simcore.rulebook.rule_files import rules_from

    any_illegal = False
    for number, record in enumerate(read_records(file, rules_from(given)), start=1):
        try:
            outcome = replaying.replay(record).outcome()
            told = retelling.outcome(outcome)
        except replaying.IllegalEvent as error:
            any_illegal, outcome = True, {"error": str(error), "event": error.number}
            told = f"event {error.number}, {record.events[error.number - 1][:80]!r}, is illegal: {error}."
        say_json(outcome, indent=None) if as_json else say(f"Record {number}: {told}")
    return int(any_illegal)


@command("lfsim advise position.jsonl")
@click.argument("file", type=Path)
@games_option("2000", "Games played out for each option.")
@seed_option
@workers_option
@rules_options
@json_option
def advise(file: Path, games: int, seed: int | None, workers: int | None, as_json: bool, **given: Any) -> int:
    """Rank the options at the point where a game record stops."""
    from lfsim.analysis.experiments import advice
    from lfsim.analysis.results import pick_seed
    from lfsim.simcore.native.cores import core_count
    from lfsim.simcore.records import replaying
    from lfsim.simcore.records.reading import read_records
    from lfsim.simcore.rulebook.rule_files import rules_from

    record, *others = read_records(file, rules_from(given))
    if others:
        raise InputError(f"{file} holds {len(others) + 1} games. Keep just the one that you want advice on.")
    try:
        position = replaying.replay(record).position
    except replaying.IllegalEvent as error:
        click.echo(f"Error: {record.source}: event {error.number} is illegal: {error}.", err=True)
        return 1
    found = advice.advise(position, games, pick_seed() if seed is None else seed, workers or core_count())
    say_json(found) if as_json else retelling.say_advice(found)
    return 0
