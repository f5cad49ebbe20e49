"""What a strategy is: a class of declared numbers, and methods that make decisions.

The class describes a record, the seat's mind, which its methods get as `self`. An instance only names parameters.
"""

import inspect
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np

from lfsim.simcore.engine.ability_data import tag_number
from lfsim.simcore.engine.match import Hooks, Mind
from lfsim.simcore.engine.streams import LUCK_BITS, next_luck
from lfsim.simcore.files import one_of
from lfsim.simcore.native.checked import UsersFunction, doubts, lost_fraction
from lfsim.simcore.native.compiling import Kernel
from lfsim.simcore.native.structs import LINK, Numbers, record
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DECISION_NAMES, READS_PILES
from lfsim.strategies.assets import Asset, array_like, numbers_of

HOOK_NAMES = (*DECISION_NAMES, "decide")
# A mind is copied for every game.
MAX_MEMORY_BYTES = 100_000


class _Declared:
    if TYPE_CHECKING:

        def __get__(self, mind: Any, owner: Any) -> Any: ...


@dataclass(frozen=True)
class Parameter(_Declared):
    """A number that can be set and tuned. It is whole if `default`, `low` and `high` all are."""

    default: float
    low: float
    high: float
    meaning: str = ""

    def __post_init__(self) -> None:
        if not -1e15 < self.low <= self.default <= self.high < 1e15:
            raise ValueError("write Parameter(default, low, high), with the default between low and high")

    @property
    def kind(self) -> type:
        return int if all(isinstance(number, int) for number in (self.default, self.low, self.high)) else float


@dataclass(frozen=True, init=False)
class Choice(Parameter):
    """A parameter that is one of several words, the first by default. The mind holds the word's place."""

    words: tuple[str, ...] = ()

    def __init__(self, words: Iterable[str], meaning: str = "", default: str = "") -> None:
        object.__setattr__(self, "words", tuple(words))
        super().__init__(self.words.index(default) if default else 0, 0, len(self.words) - 1, meaning)


@dataclass(frozen=True)
class Memory(_Declared):
    """A number or an array that a strategy may change. Each seat has its own, and each game begins at `start`."""

    start: Any = 0

    def __post_init__(self) -> None:
        if not np.ndim(self.start):
            numbers_of([self.start])
            object.__setattr__(self, "start", np.asarray(self.start).item())
            return
        object.__setattr__(self, "start", numbers_of(self.start))
        if self.start.nbytes > MAX_MEMORY_BYTES:
            raise ValueError(f"a Memory holds at most {MAX_MEMORY_BYTES:,} bytes. Declare what is fixed as Weights")


@dataclass(frozen=True)
class Weights(_Declared):
    """An array that is set as a parameter is, and that play only reads. Other numbers need no compiling."""

    default: Any
    meaning: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "default", numbers_of(self.default))


@dataclass(frozen=True)
class Animal(_Declared):
    """The number of the animal card with this name."""

    name: str


@dataclass(frozen=True)
class Tree(_Declared):
    """The number of the kind of tree with this name."""

    name: str


@dataclass(frozen=True)
class Tag(_Declared):
    """The number of the tag with this name."""

    name: str


@dataclass(frozen=True)
class Notes(_Declared):
    """A built-in strategy's working record."""

    layout: type


def _random(self: Any) -> float:
    """A number from 0 up to 1, from the seat's own random stream."""
    return next_luck(self._stream) / (1 << LUCK_BITS)


def _guard(mind: Any, name: str, value: Any) -> None:
    if name not in mind._writable_:
        raise AttributeError(f"'{name}' cannot be changed. Declare it in the class as `{name} = Memory()`")
    is_whole = isinstance(getattr(mind, name), int)
    if is_whole and value != int(value):
        caller = sys._getframe(1)
        doubts[type(mind).__module__][caller.f_code.co_filename, caller.f_lineno, lost_fraction(name)] = None
    object.__setattr__(mind, name, int(value) if is_whole else value)


def _storage(declared: Any) -> Any:
    if isinstance(declared, Weights):
        return Numbers(declared.default.shape, declared.default.dtype, is_linked=True)
    if isinstance(declared, Memory) and isinstance(declared.start, np.ndarray):
        return Numbers(declared.start.shape, declared.start.dtype, is_linked=False)
    if isinstance(declared, Parameter):
        return declared.kind
    if isinstance(declared, Notes):
        return declared.layout
    return float if isinstance(declared.start if isinstance(declared, Memory) else declared, float) else int


def is_built_in(cls: type) -> bool:
    return cls.__module__.startswith("lfsim.")


class Decider:
    """The root of all strategies."""

    name: ClassVar[str]
    _files: ClassVar[tuple[str, ...]] = ()  # that a user's code comes from
    _switched_off: ClassVar[tuple[str, ...]] = ()  # inherited parameters that are held at 0
    # A built-in that reads less is spared the hiding of the rest. The tests check that it plays the same.
    _reads: ClassVar[int] = READS_PILES
    _assets: ClassVar[tuple[str, ...]] = ()  # those that may be given as `name=FILE`
    _layout_: ClassVar[Any] = Mind
    # Each field of the mind, as the record that declares it, its name and its declaration.
    _fields: ClassVar[tuple[tuple[Any, str, Any], ...]] = ()

    if TYPE_CHECKING:
        _stream: Any

        def random(self) -> float: ...

    def __init__(self, **settings: Any) -> None:
        self._settings = settings

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._settings.items())})"

    def __init_subclass__(cls) -> None:
        # A user's classes, mixins included, make one layer on top of the built-in they start from.
        layer = [cls] if is_built_in(cls) else [owner for owner in cls.__mro__[:-1] if not is_built_in(owner)]
        base: Any = next(filter(is_built_in, cls.__mro__[1:]))
        own: dict[str, Any] = {}
        methods: dict[str, Any] = {}
        inherited = list(base._fields)
        for name, value in (item for owner in reversed(layer) for item in vars(owner).items()):
            if inspect.isfunction(value) or isinstance(value, property):
                methods[name] = value
            elif isinstance(value, int | float) and not name.startswith("__") and name != "_reads":
                _set_default(name, value, own, inherited)
            elif isinstance(value, str) and isinstance(old := _inherited(name, own, inherited), Choice):
                _set_default(name, old.words.index(one_of(value, old.words)), own, inherited)
            elif isinstance(value, _Declared):
                own[name] = value
            elif isinstance(value, np.generic) and value.dtype.kind in "biuf":
                _set_default(name, value.item(), own, inherited)
        if arrays := [name for name, declared in own.items() if isinstance(declared, Weights)]:
            if taken := set(arrays) & set(base._assets):
                raise ValueError(f"{base.__name__} has a '{taken.pop()}' of its own. Give yours another name")
            cls._assets = (*base._assets, *arrays)
        inherited = [(at, name, 0.0 if name in cls._switched_off else declared) for at, name, declared in inherited]
        cls._layout_ = layout = _lay_out(cls, base._layout_, own, {} if is_built_in(cls) else methods)
        cls._fields = (*inherited, *((layout, name, declared) for name, declared in own.items()))

    @classmethod
    def _defaults(cls, players: int) -> dict[str, float]:
        """Defaults that depend on the number of players."""
        return {}

    @classmethod
    def _defaults_with(cls, defaults: dict[str, float], assets: Mapping[str, Asset]) -> dict[str, float]:
        """The defaults that are written out for a player with these assets."""
        return defaults

    @classmethod
    def _prepare(cls, mind: Any, rules: Rules, players: int) -> None:
        """Work out, before any game, whatever the mind needs that depends on the rules alone."""

    @classmethod
    def _check_asset(cls, asset: Asset, origin: str) -> None:
        """Raise InputError unless the file `origin` holds what this asset should."""

    @classmethod
    def _shipped(cls) -> tuple[Asset, ...]:
        """The name and hash of each asset that it takes from the package unless it is given another."""
        return ()

    @classmethod
    def _link(cls, mind: Any, assets: Mapping[str, Asset], rules: Rules, players: int) -> object:
        """Point a prepared mind at what all its copies share. What is returned lives as long as the mind."""
        return None

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        """Roughly how many times slower than a heuristic it plays. It sizes chunks and nothing else."""
        return 1.0


class _Overridden(Parameter):
    """An inherited parameter to which a subclass gave a default of its own."""


def _inherited(name: str, own: dict[str, Any], inherited: list[Any]) -> Any:
    return ({known: declared for _, known, declared in inherited} | own).get(name)


def _set_default(name: str, value: float, own: dict[str, Any], inherited: list[Any]) -> None:
    """`risk = 0.3` gives an inherited parameter another default; any other number is a constant."""

    def with_default(old: Any) -> Any:
        if not isinstance(old, Parameter):
            return replace(old, start=value) if isinstance(old, Memory) else value
        if not old.low <= value <= old.high:
            raise ValueError(f"the inherited parameter '{name}' must be from {old.low} to {old.high}")
        if isinstance(old, Choice):
            return Choice(old.words, old.meaning, old.words[int(value)])
        return _Overridden(old.kind(value), old.low, old.high, old.meaning)

    places = [at for at, (_, known, _) in enumerate(inherited) if known == name]
    if name in own or not places:
        own[name] = with_default(own.get(name))
    else:
        layout, _, declared = inherited[places[-1]]
        inherited[places[-1]] = layout, name, with_default(declared)


def _lay_out(cls: type, base: type, own: dict[str, Any], methods: dict[str, Any]) -> Any:
    namespace: dict[str, Any] = {
        "__annotations__": {name: _storage(declared) for name, declared in own.items()},
        "__module__": cls.__module__,
        "__qualname__": cls.__qualname__,
    }
    if is_built_in(cls):
        return record(type(cls.__name__, (base,), namespace))
    namespace["__annotations__"]["_hooks"] = Annotated[Hooks, LINK]  # for `super()`
    namespace["_writable_"] = {name for name, declared in own.items() if isinstance(declared, Memory)}
    layout: Any = record(type(cls.__name__, (base,), {**namespace, "random": _random, "__setattr__": _guard}))
    layout._compiled_ = {"random": Kernel(_random, layout)}
    for name, method in methods.items():
        if not name.startswith("__"):
            add_method(layout, name, method)
    return layout


def add_method(layout: Any, name: str, method: Any) -> None:
    """Give a user's mind a method or a property, in Python and in compiled code."""
    setattr(layout, name, method)
    layout._compiled_[name] = UsersFunction(getattr(method, "fget", method))


def weights_of(cls: type[Decider]) -> dict[str, Weights]:
    return {name: declared for _, name, declared in cls._fields if isinstance(declared, Weights)}


def check_asset(cls: type[Decider], asset: Asset, origin: str) -> None:
    if declared := weights_of(cls).get(asset.name):
        array_like(declared.default, asset, origin)
    else:
        cls._check_asset(asset, origin)


def parameters_of(cls: type[Decider]) -> dict[str, Parameter]:
    """A strategy's parameters. One that a user declares hides an inherited one of the same name."""
    visible = {name: declared for _, name, declared in cls._fields}
    return {name: declared for name, declared in visible.items() if isinstance(declared, Parameter)}


def own_parameters(cls: type[Decider]) -> list[str]:
    """The numbers to tune: those that a user's strategy declares; all if it declares none, or is built in."""
    numbers = [name for name, declared in parameters_of(cls).items() if not isinstance(declared, Choice)]
    own = [name for layout, name, _ in cls._fields if layout is cls._layout_ and name in numbers]
    return own if own and not is_built_in(cls) else numbers


def default_values(cls: type[Decider], players: int) -> dict[str, float]:
    """The value that each parameter has at a table of this size, unless it is set."""
    tuned = cls._defaults(players)
    visible = {name: layout for layout, name, _ in cls._fields}
    return {name: _default(visible[name], name, declared, tuned) for name, declared in parameters_of(cls).items()}


def _default(layout: type, name: str, declared: Parameter, tuned: dict[str, float]) -> float:
    follows_tuning = is_built_in(layout) and not isinstance(declared, _Overridden)
    return declared.kind(tuned.get(name, declared.default) if follows_tuning else declared.default)


def fresh_mind(
    cls: type[Decider], values: dict[str, float], rules: Rules, players: int, assets: Iterable[Asset] = ()
) -> Mind:
    """A mind as it is at the start of every game."""
    mind = cls._layout_()
    tuned = cls._defaults(players)
    rules = rules.at(players)
    visible = {name: layout for layout, name, _ in cls._fields}
    held = {asset.name: asset for asset in (*cls._shipped(), *assets)}
    arrays = []
    for layout, name, declared in cls._fields:
        value = declared
        if isinstance(declared, Parameter):
            is_set = visible[name] is layout and name in values
            value = declared.kind(values[name]) if is_set else _default(layout, name, declared, tuned)
        elif isinstance(declared, Memory):
            value = declared.start
        elif isinstance(declared, Weights):
            arrays.append(value := array_like(declared.default, held[name], name))
        elif isinstance(declared, Animal | Tree):
            value = rules.number_of("animals" if isinstance(declared, Animal) else "trees", declared.name)
        elif isinstance(declared, Tag):
            value = tag_number(rules, declared.name)
        if not isinstance(declared, Notes):
            vars(layout)[name].__set__(mind, value)
    cls._prepare(mind, rules, players)
    vars(mind)["_linked"] = arrays, cls._link(mind, held, rules, players)
    return mind
