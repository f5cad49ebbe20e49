"""The methods of a training. Each encoding has its recipe, so that weights go on learning as they began."""

from dataclasses import dataclass

from lfsim.strategies.learned.network import Shapes, shapes_for

# Whom the learner meets: only itself; route players; heuristics; as a route player, heuristics, against whom even a
# slow route is sometimes rewarded; its past selves.
LINE_UPS = ("itself", "routes", "heuristics", "route and heuristics", "past")


@dataclass(frozen=True)
class Recipe:
    encoding: int = 2
    widths: tuple[int, int, int] = (256, 128, 128)  # of a network that starts from nothing
    line_ups: tuple[float, ...] = (0.66, 0.14, 0.08, 0.08, 0.04)  # the share of each of LINE_UPS
    varied: float = 0.15  # the share of games with goals, costs and readings that are moved at random
    with_abilities: float = 0.08  # and with random abilities
    marks_other_rivals: bool = True  # so that the value of a game against itself is no mean over all rivals
    sees_out_round: bool = True  # an option is judged as the round ends, not the turn
    td_lambda: float = 0.4
    auxiliary_weight: float = 0.03
    rate: float = 0.04
    rate_follows_games: bool = True  # or else only those that were learned before this training
    doublings: tuple[int, ...] = (60_000, 1_000_000)  # the games after which a step learns from twice the samples

    @property
    def shapes(self) -> Shapes:
        return shapes_for(*self.widths, self.encoding)

    def needs_no_full_steps(self, key: str) -> bool:
        """However far this rule has moved. One animal's price changes little else about the game."""
        return self.encoding > 1 and key.startswith("animals.") and key.endswith(".cost")


RECIPES = {
    1: Recipe(
        encoding=1,
        widths=(256, 128, 128),
        line_ups=(0.46, 0.18, 0.18, 0.12, 0.06),
        varied=0.3,
        with_abilities=0,
        marks_other_rivals=False,
        sees_out_round=False,
        td_lambda=0.4,
        auxiliary_weight=0,
        rate=0.04,
        rate_follows_games=False,
    ),
    2: Recipe(),
}
