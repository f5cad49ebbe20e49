"""What every strategy must do. A new built-in or example is tested by being there."""

import pytest

from lfsim.simcore.encoding.option_features import legal_actions
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.primitives import call_hook, copy_bytes
from lfsim.simcore.native.structs import size_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.terms import DRAW, DRAWING, INHERIT, NO_CHOICE, READS_PILES, REVEALING, STOP
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.registry import BUILT_IN
from lfsim.strategies.user_networks import observation_of, option_values_of
from tests.playing import ROOT, recorded, setup_of, traces
from tests.transcripts import VARIANT

EXAMPLES = [str(path) for path in sorted((ROOT / "examples").glob("*.py")) if "lfsim.strategy" in path.read_text()]
EVERY = [name + ":budget=20" * (name in ("search", "master")) for name in BUILT_IN] + EXAMPLES
pytestmark = pytest.mark.parametrize("name", EVERY, ids=lambda name: name.rpartition("/")[2])


def games_for(name):
    return range(6 if name.startswith(("search", "master")) else 300)


@pytest.mark.parametrize(
    "settings", [{}, VARIANT | {"fragment_chain": False, "varans_per": "value"}], ids=["standard", "variant"]
)
def test_its_games_are_legal(name, settings):
    for players in (2, 3, 4):
        setup = setup_of([name, "random", "adaptive", name][:players], settings)
        assert replay(recorded(setup, players)[1]).outcome()["finished"]


def test_its_games_are_reproducible_and_it_keeps_nothing_between_games_or_seats(name):
    setup, games = setup_of([name, name, "tree-rush"]), games_for(name)
    whole = traces(setup, games)
    assert [traces(setup, range(game, game + 1))[0] for game in games[-4:]] == whole[-4:]
    assert len(set(whole)) == len(games)


def test_it_reads_no_more_of_its_rivals_than_is_hidden_for_it(name):
    setup, games = setup_of([name] * 3), games_for(name)
    hidden = setup.chunk(1, games)
    hidden.batch.hiding = READS_PILES
    assert hidden.play().columns["trace"][:, 0].tolist() == traces(setup, games)


def encoded(game):
    """All that a network or an agent of the environment is given."""
    return observation_of(game).tolist(), option_values_of(game).tolist(), legal_actions(game)


def choices_after(setup, rivals_luck):
    """What seat 2 sees and chooses along one fixed line, after seat 1 has drawn one that `rivals_luck` picks."""
    position, player, choices = Position(setup.rules, 2), Contestant(setup.lineup[0], setup.rules, 2), []
    while position.game.decision == REVEALING:
        position.step(luck=12345)
    for luck in rivals_luck:
        position.step(DRAW, luck)
    position.step(STOP)
    while position.game.decision == DRAWING and position.game.options >> DRAW & 1:
        position.step(DRAW, 2**31)
        seen, choice = Game(), INHERIT
        copy_bytes(seen, position.game, size_of(Game))
        for addresses in player.hooks.address:
            if choice == INHERIT:
                choice = call_hook(addresses[DRAWING], player.mind, position.game, NO_CHOICE)
        assert bytes(position.game) == bytes(seen)
        choices.append((choice, bytes(seen)[16:], encoded(position.game)))
    return choices


def test_it_is_unmoved_by_a_rivals_hidden_line_and_changes_nothing(name):
    setup = setup_of([name] * 2)
    choices = choices_after(setup, [0])
    assert len(choices) > 2
    assert choices[0][-1] != choices[1][-1]
    assert choices_after(setup, [2**32 - 1, 2**31, 2**30]) == choices
