"""What a user's strategy can read of tags and abilities."""

import pytest

from lfsim.simcore.errors import InputError, StrategyError
from tests.playing import setup_of, traces, write_strategy

RULES = {
    "animals.owl.tags": "bird",
    "trees.3-sun.tags": "bird",
    "animals.owl.ability": "+1 sun; bonus plant+2 if round <= 4; -3 water per bird",
    "trees.3-sun.ability": "fireproof",
    "ability.1": "repeat move",
    "ability": "+1 fragment if behind >= 3",
    "goal_fire.2": 9,
    "bust_limit.2": 4,
}
READER = """
bird = Tag("Bird")
owl = Animal("owl")
bee = Animal("bee")
tree = Tree("3-sun")
water, bonus, fireproof = EFFECTS.index("water"), EFFECTS.index("bonus plant"), EFFECTS.index("fireproof")
round, behind = COUNTS.index("round"), COUNTS.index("behind")

def action(self, game):
    lasting, starting = game.card_ability(self.owl)
    assert (lasting.effect, lasting.amount, lasting.per, lasting.counted) == (self.water, -3, self.bird, NONE)
    assert (starting.effect, starting.amount, starting.per) == (self.bonus, 2, NONE)
    assert (starting.counted, starting.at_least, starting.at_most) == (self.round, 0, 4)
    assert game.card_yield(self.owl, SUN) == 1 and len(game.card_ability(self.bee)) == 0
    assert game.tree_ability(self.tree)[0].effect == self.fireproof
    assert len(game.spirit_ability(1)) == 2 and game.spirit_ability(2)[0].counted == self.behind
    assert game.card_has_tag(self.owl, self.bird) and not game.card_has_tag(self.bee, self.bird)
    assert game.tree_has_tag(self.tree, self.bird) and not game.tree_has_tag(self.tree + 1, self.bird)
    assert game.count(self.round) == game.round and game.count(self.bird) >= game.line().count(self.owl)
    assert game.can_repeat(MOVE, 1) and game.is_fireproof() == game.owns(self.tree)
    assert (game.goal(FIRE, 1), game.goal(FIRE, 2), game.bust_limit_of(2)) == (12, 9, 4)
    assert game.bust_limit == 2 + game.me
    return -7 if game.round == 5 else INHERIT
"""


@pytest.mark.parametrize("jit", [True, False])
def test_a_strategy_reads_tags_and_abilities(jit):
    # Its illegal choice in round 5 shows that it was asked, and that all before it held.
    with pytest.raises(StrategyError, match=r"round 5\): .*illegal"):
        traces(setup_of([write_strategy(READER), "random"], RULES), range(2), jit=jit)


def test_a_tag_that_the_rules_lack_is_refused():
    with pytest.raises(InputError, match=r"No card or tree has the tag 'birds'\. Did you mean 'bird'"):
        traces(setup_of([write_strategy('bird = Tag("birds")'), "random"], RULES), range(1))
