"""What `super()` means in a strategy. Its `self` is a record, so each use becomes a method of that record."""

import inspect
import re
from collections.abc import Callable, Iterable
from typing import Any

from lfsim.simcore.engine.match import Hooks, Mind
from lfsim.simcore.engine.state import Game
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import suggestion
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import call_hook
from lfsim.simcore.terms import DECISION_NAMES, DRAW, DRAW_BLINDLY, DRAW_ON, INHERIT, NO_CHOICE
from lfsim.strategies.base import HOOK_NAMES, Decider, add_method, is_built_in
from lfsim.strategies.hooks import methods_for

_INHERITED = re.compile(r"_super_(\d+)_(\w+)")


def super_prefix(heir: int) -> str:
    """For a method of the class that has this place in the strategy's order of inheritance."""
    return f"_super_{heir}_"


@kernel
def _choice_from(hooks: Hooks, depth: int, mind: Mind, game: Game) -> int:
    choice = INHERIT
    while choice == INHERIT and hooks.address[depth][game.decision]:
        choice = call_hook(hooks.address[depth][game.decision], mind, game, NO_CHOICE)
        depth += 1
    if choice == NO_CHOICE:
        raise ValueError("the inherited method gave no choice")
    return DRAW if DRAW_BLINDLY <= choice <= DRAW_ON else choice


def _inherited_decision(strategy: type[Decider], heir: int, name: str) -> Callable[..., int]:
    passed = strategy.__mro__[: heir + 1]
    depths = tuple(
        sum(owner in passed for owner, _ in methods_for(strategy, decision)) if name in (decision, "decide") else -1
        for decision in DECISION_NAMES
    )
    misplaced = f"super().{name}(game) answers the decision '{name}' only. super().decide(game) answers any"

    def inherited(self: Any, game: Any) -> int:
        depth = depths[game._game.decision]
        if depth < 0:
            raise ValueError(misplaced)
        return _choice_from(self._hooks, depth, self, game._game)

    return inherited


def _inherited_helper(strategy: type[Decider], heir: int, name: str) -> Any:
    bases = [base for base in reversed(strategy.__mro__[heir + 1 : -1]) if not is_built_in(base)]
    members = {key: member for base in bases for key, member in vars(base).items()}
    methods = [key for key, member in members.items() if inspect.isfunction(getattr(member, "fget", member))]
    if name not in methods:
        told = f"{strategy.__name__} uses super().{name}, but inherits no such method. "
        raise InputError(told, suggestion(name, [*HOOK_NAMES, *methods]))
    return members[name]


def add_inherited(strategy: type[Decider], names_used: Iterable[str]) -> None:
    for found in filter(None, map(_INHERITED.fullmatch, sorted(names_used))):
        make = _inherited_decision if found[2] in HOOK_NAMES else _inherited_helper
        add_method(strategy._layout_, found[0], make(strategy, int(found[1]), found[2]))
