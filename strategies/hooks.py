"""Turning a strategy's methods into addresses that the engine can call."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types

from lfsim.simcore.engine.match import HOOK_DEPTH, Hooks
from lfsim.simcore.engine.state import Game
from lfsim.simcore.errors import InputError
from lfsim.simcore.native.checked import UsersEntry
from lfsim.simcore.native.compiling import Entry
from lfsim.simcore.native.lowering import type_of
from lfsim.simcore.terms import DECISION_NAMES
from lfsim.strategies import view
from lfsim.strategies.base import Decider, is_built_in
from lfsim.strategies.diagnosis import compile_error, place_of

Method = Callable[..., Any]


def methods_for(cls: type[Decider], decision: str) -> list[tuple[Any, Method]]:
    """Who is asked about a decision, each after the last has answered INHERIT."""
    chain: list[tuple[Any, Method]] = [
        (owner, method)
        for owner in cls.__mro__
        for name in (decision, "decide")
        if inspect.isfunction(method := vars(owner).get(name))
    ]
    if len(chain) >= HOOK_DEPTH:
        raise InputError(f"{cls.__name__} inherits '{decision}' more than {HOOK_DEPTH - 1} deep. Flatten it.")
    return chain


@cache
def _built_in(owner: type[Decider], method: Method) -> Entry:
    signature = types.int64(type_of(owner._layout_), type_of(Game))
    label = vars(owner).get("_compiled_as", f"the {owner.__name__.lower()} strategy")
    return Entry(method, label, signature, no_cpython_wrapper=True, _nrt=False)


@cache
def _users(cls: type[Decider], method: Method) -> Entry:
    arguments = (type_of(cls._layout_), type_of(view.Game))
    methods: list[Method] = [item for owner in cls.__mro__ for item in vars(owner).values() if inspect.isfunction(item)]
    folder = f"{cls.__module__}/{methods.index(method)}"
    hook = UsersEntry(method, f"{cls.__name__}.{method.__name__}", arguments, folder)
    try:
        returned = hook.compiled.signature.return_type
    except Exception as error:  # numba raises errors of many kinds
        raise compile_error(error, method, cls._files) from None
    if types.unliteral(getattr(returned, "type", returned)) != types.int64:
        raise InputError(
            f"{place_of(method)}: '{method.__name__}' must return one of the game's choices, a whole number, "
            f"but it returns {'nothing' if returned == types.none else returned}."
        )
    return hook


def hooks_of(cls: type[Decider], address_of_users: Callable[[Method], int]) -> Hooks:
    hooks = Hooks()
    for decision, name in enumerate(DECISION_NAMES):
        for depth, (owner, method) in enumerate(methods_for(cls, name)):
            address = _built_in(owner, method).address if is_built_in(owner) else address_of_users(method)
            hooks.address[depth][decision] = address
    return hooks


@cache
def built_in_entries(cls: Any) -> tuple[Entry, ...]:
    """All the compiled code that a built-in strategy's hooks lead to."""
    return tuple(dict.fromkeys(_built_in(*link) for name in DECISION_NAMES for link in methods_for(cls, name)))


@cache
def compiled_hooks(cls: Any) -> Hooks:
    return hooks_of(cls, lambda method: _users(cls, method).address)
