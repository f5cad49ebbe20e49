"""A position on its way from a sketch to the engine, with what has been assumed so far."""

from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.messages import listed
from lfsim.simcore.positions.position import Position
from lfsim.simcore.positions.spec import PositionSpec
from lfsim.simcore.rulebook.rules import Rules


class PositionBuilder:
    """It begins as a new game, and each piece is moved from its stock, so that nothing is made or lost."""

    def __init__(self, spec: PositionSpec, rules: Rules, handicap: Handicap | None) -> None:
        self.spec, self.position = spec, Position(rules, spec.players, handicap)
        self.game, self.rules = self.position.game, self.position.rules
        self.is_drawing = True
        self._assumed: dict[str, list[int]] = {}

    def assume(self, what: str, who: int | None = None) -> None:
        self._assumed.setdefault(what, []).extend([] if who is None else [who + 1])

    def assumptions(self) -> list[str]:
        """Each as a sentence. The seats of which the same is assumed share one."""
        shared = [f"{what}." for what, seats in self._assumed.items() if not seats]
        by_seats: dict[tuple[int, ...], list[str]] = {}
        for what, seats in self._assumed.items():
            if seats:
                by_seats.setdefault(tuple(seats), []).append(what)
        return shared + [
            f"Seat{'s' * (len(seats) > 1)} {listed(seats)}: {'; '.join(things)}." for seats, things in by_seats.items()
        ]
