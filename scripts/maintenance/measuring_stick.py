"""Judge networks in about a minute each: their strength, their chances, and the last turns that they throw away.

Run it as `python -m lfsim.scripts.maintenance.measuring_stick expert mine.npz`. The positions come from seeded games
between `expert-1`s, so they are the same for every network and every release.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import count, islice
from typing import Any

import click
import numpy as np

from lfsim.analysis.reports.phrases import percent
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import tally_of
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Sample
from lfsim.scripts.maintenance.relearn import SIZES
from lfsim.scripts.printing import say_table
from lfsim.simcore.chunks import Chunk, Played
from lfsim.simcore.engine.drawing import next_seat
from lfsim.simcore.engine.match import option_and_luck
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.errors import InputError
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.positions.position import Position
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ACTING
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.learned.chances import predicted_chances, win_chances
from lfsim.strategies.loading.player_spec import Player, parse_player, with_unused_label
from lfsim.strategies.lookahead.endgame import WINNABLE, certain_result
from lfsim.strategies.training_range import weights_played_by

SEED = 2400
POSITIONS, PLAYOUTS = 100, 400
_FIRST_NETWORK = Player("expert-1", "expert-1")
_CHUNK_GAMES = 1000


def _played(chunk: Chunk) -> Played:
    played = chunk.play()
    assert played is not None
    return played


def _turn_starts(players: int, game: int) -> Iterator[Position]:
    """Each is valid until the next is asked for."""
    setup = Setup("", standard_rules(), (_FIRST_NETWORK,) * players, "measuring stick").settled()
    position = Position(setup.rules, players)
    for step in setup.chunk(SEED, range(game, game + 1)).play_with_journal()[1]:
        if position.game.decision == ACTING and not position.game.used:
            yield position
        position.step(*option_and_luck(step))


@cache
def positions(players: int, how_many: int) -> list[Position]:
    """The start of one turn, picked at random, from each of some games."""
    generator = np.random.default_rng([SEED, players])
    games = ([position.copy() for position in _turn_starts(players, game)] for game in range(how_many))
    return [turns[generator.integers(len(turns))] for turns in games]


@dataclass(frozen=True)
class LastTurn:
    """A round's last turn in which the right steps win for certain, or else keep a rival from winning."""

    position: Position
    is_win: bool


def _last_turns() -> Iterator[LastTurn]:
    """They are proved by the search of every line, which shares no shortcut with the players' calculation."""
    for number in count():
        for position in _turn_starts(SIZES[number % len(SIZES)], number):
            game = position.game
            if next_seat(game, game.seat) == game.sacred_tree:
                certain = certain_result(position)
                if certain and certain.result == WINNABLE:
                    yield LastTurn(position.copy(), True)
                elif not certain and winners(game) and not winners(game) >> game.seat & 1:
                    yield LastTurn(position.copy(), False)


@cache
def last_turns(how_many: int) -> list[LastTurn]:
    return list(islice(_last_turns(), how_many))


def _play_on(player: Player, position: Position, games: int) -> dict[str, Any]:
    players = position.game.players
    lineup = [Contestant(player.settled(players), position.rules, players)] * players
    return _played(Chunk(position.rules, lineup, SEED, range(games), series="playing on", start=position)).columns


def is_missed(player: Player, turn: LastTurn) -> bool:
    game = turn.position.game
    columns = _play_on(player, turn.position, 1)
    won = columns["won"][0]
    is_over = columns["rounds"][0, 0] == game.round
    if turn.is_win:
        return not (is_over and won[game.seat] and won.sum() == 1)
    return bool(is_over and not won[game.seat])


def _squared_errors(player: Player, games: int, position: Position) -> list[float]:
    """Of the network's own chances, and of a review's. The luck of the games that give the true ones is taken out."""
    won = _play_on(player, position, games)["won"]
    shares = won / won.sum(axis=1, keepdims=True).clip(1)
    luck = shares.var(axis=0, ddof=1) / games
    weights = weights_played_by(player)
    stated = predicted_chances(position.game, 1, 0, weights), win_chances(position.game, weights)
    return [float(np.mean((chances - shares.mean(axis=0)) ** 2 - luck)) for chances in np.array(stated)]


def chance_errors(player: Player, asked: Sequence[Position], games: int) -> list[float]:
    """Root mean squares, at once and as a review states them."""
    with ThreadPoolExecutor(core_count()) as pool:
        squares = list(pool.map(partial(_squared_errors, player, games), asked))
    return list(np.sqrt(np.mean(squares, axis=0).clip(0)))


def strength(player: Player, players: int, games: int) -> Estimate:
    """Alone among `expert-1`s."""
    player = with_unused_label(player, [_FIRST_NETWORK])
    setup = Setup("", standard_rules(), (player, *[_FIRST_NETWORK] * (players - 1)), "strength").settled()
    chunks = [setup.chunk(SEED, range(games)[first : first + _CHUNK_GAMES]) for first in range(0, games, _CHUNK_GAMES)]
    with ThreadPoolExecutor(core_count()) as pool:
        samples = [Sample(setup, tally_of(played, setup.rules, True)) for played in pool.map(_played, chunks)]
    return Estimate.rate(sum(sample.wins_of(player.label) for sample in samples), games)


def _missed(player: Player, turns: Sequence[LastTurn], is_win: bool) -> str:
    of_kind = [turn for turn in turns if turn.is_win == is_win]
    return f"{sum(is_missed(player, turn) for turn in of_kind)} of {len(of_kind):,}"


def _learned_player(name: str) -> Player:
    try:
        player = parse_player(name)
    except InputError as error:
        raise click.ClickException(str(error)) from None
    if not weights_played_by(player):
        raise click.ClickException(f"{name} has no network. Name expert, expert-1 or a .npz file.")
    return player


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True)
@click.option("--games", default=12_000, show_default=True, type=click.IntRange(1), help="For strength, at each size.")
@click.option(
    "--positions", "asked", default=POSITIONS, show_default=True, type=click.IntRange(1), help="At each size."
)
@click.option("--playouts", default=PLAYOUTS, show_default=True, type=click.IntRange(2), help="For a true chance.")
@click.option("--turns", default=1000, show_default=True, type=click.IntRange(0), help="Proved last turns.")
def main(names: Sequence[str], games: int, asked: int, playouts: int, turns: int) -> None:
    for player in list(map(_learned_player, names)):
        rows = []
        for players in SIZES:
            errors = chance_errors(player, positions(players, asked), playouts)
            rate = strength(player, players, games)
            rows.append([str(players), percent(rate), *(f"{100 * error:.1f}" for error in errors)])
        headings = ["players", "wins among expert-1", "error at once, points", "error in a review"]
        say_table(f"{player.label}, with seed {SEED}", headings, rows)
        wins, blocks = (_missed(player, last_turns(turns), is_win) for is_win in (True, False))
        click.echo(f"In last turns it missed {wins} certain wins, and {blocks} blocks.")


if __name__ == "__main__":
    main()
