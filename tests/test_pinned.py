import json

import pytest

from tests import pinned

PINNED = json.loads(pinned.FILE.read_text())


@pytest.mark.parametrize("name", PINNED)
def test_a_released_strategy_plays_the_games_it_played(name):
    blocks = range(1 if name.startswith(("search", "master")) else pinned.BLOCKS)
    assert [pinned.hash_of(*pinned.line_ups()[name], block) for block in blocks] == PINNED[name][: len(blocks)]
