"""Random play in other engines' games. Run as a module with a game's name and some seconds; prints JSON."""

import json
import random
import sys
import time
from collections.abc import Callable

# Each game, and the package that plays it.
GAMES = {"hearts": "pyspiel", "crazy_eights": "pyspiel", "catanatron": "catanatron"}
_Player = Callable[[int], Callable[[], int]]


def _open_spiel(name: str) -> _Player:
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(player, player + 1) for player in range(game.num_players())]

    def play(seed: int) -> Callable[[], int]:
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        return lambda: sum(move.player >= 0 for move in state.full_history())

    return play


def _catanatron() -> _Player:
    from catanatron import Color, Game, RandomPlayer

    def play(seed: int) -> Callable[[], int]:
        random.seed(seed)
        game = Game([RandomPlayer(colour) for colour in Color], seed=seed)
        game.play()
        return lambda: len(game.state.actions)

    return play


def speed(name: str, seconds: float) -> dict[str, float]:
    """Only the playing is timed, not the counting of its decisions."""
    play = _catanatron() if name == "catanatron" else _open_spiel(name)
    games = 0
    decisions = 0
    spent = 0.0
    while spent < seconds:
        started = time.perf_counter()
        count = play(games + 1)
        spent += time.perf_counter() - started
        games = games + 1
        decisions = decisions + count()
    return {"games_per_second": games / spent, "decisions_per_second": decisions / spent}


if __name__ == "__main__":
    print(json.dumps(speed(sys.argv[1], float(sys.argv[2]))))
