"""A command's arguments, defined once: as the fields of a dataclass, from which its function and its flags are made.

Each feature keeps its own in a file of this name. `--help` imports them all, so they import little.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from decimal import Decimal
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, get_args

from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.limits import MAX_GAMES, MAX_PLAYERS, MAX_SEED, MAX_WORKERS, MIN_PLAYERS
from lfsim.simcore.messages import Argument, Value

if TYPE_CHECKING:
    from lfsim.simcore.rulebook.rules import Rules

File = str | os.PathLike[str]
Named = Any  # a strategy: a name, a file, a class or an instance
Settings = Mapping[str, Any] | Iterable[str]  # a dictionary, or KEY=VALUE texts
Sizes = int | Iterable[int] | str  # numbers of players

_COUNT = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9_]{0,24}[0-9](?:\.[0-9]{1,12})?(?:e\+?[0-9]{1,2})?)\s*([kmbg]?)")
_IN_NO_PATH = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")
_MOST_LISTED = 10_000
_LONGEST_NAME = 255  # of a file or folder, in bytes
_LONGEST_TEXT = 4000
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def whole(what: Argument | str, value: Any, low: int, high: int) -> int:
    if not is_number(value) or not low <= value <= high or value % 1:
        raise InputError(what, f" must be a whole number from {low} to {high:,}, not ", Value(value), ".")
    return int(value)


@dataclass(frozen=True)
class Between:
    low: int
    high: int

    def __call__(self, what: Argument, value: Any) -> int:
        return whole(what, value, self.low, self.high)


TABLE_SIZE = Between(MIN_PLAYERS, MAX_PLAYERS)


def count(what: Argument | str, value: Any) -> int:
    """A number of games, also as people type it."""
    if not isinstance(value, str):
        return whole(what, value, 1, MAX_GAMES)
    match = _COUNT.fullmatch(value.strip().lower())
    number = Decimal(re.sub("[,_]", "", match[1])) * _SUFFIXES[match[2]] if match else Decimal(0)
    # 1.000 is one to some people and a thousand to others.
    if not 1 <= number <= MAX_GAMES or number % 1 or re.fullmatch(r"\d+\.\d{3}", value):
        fix = "Write it as 1000, 1e6, 1_000_000 or 1M."
        raise InputError(what, ": ", Value(value), f" is not a number of games from 1 to 1e12. {fix}")
    return int(number)


def switch(what: Argument, value: Any) -> bool:
    """The text "no" would count as true."""
    if str(value) not in ("True", "False", "1", "0") or isinstance(value, str):
        raise InputError(what, " must be True or False, not ", Value(value), ".")
    return bool(value)


def text(what: Argument, value: Any) -> str:
    # A lone surrogate stands for a byte that the terminal's encoding could not read.
    if not isinstance(value, str) or not value.strip() or re.search("[\0\ud800-\udfff]", value):
        raise InputError(what, " must be some text, not ", Value(value), ".")
    return value


def names(what: Argument, value: Any) -> list[str]:
    return [text(what, str(name) if is_number(name) else name) for name in list_of(value)]


def one_strategy(what: Argument | str, value: Any) -> Any:
    if isinstance(value, Iterable) and not (isinstance(value, str) and value.strip()):
        raise InputError(what, " must be one strategy, not ", Value(value), ".")
    return value


def path(what: Argument | str, value: Any) -> Any:
    """The name of a file or folder; or results, which stand for theirs."""
    if isinstance(value, os.PathLike) and not isinstance(value, Path):
        return value
    if not isinstance(value, str | Path) or not str(value).strip() or _IN_NO_PATH.search(str(value)):
        fix = (" To change a value, use ", Argument("settings"), ".") if isinstance(value, Mapping) else ()
        raise InputError(what, " must name a file or folder, not ", Value(value), ".", *fix)
    if any(len(part.encode(errors="replace")) > _LONGEST_NAME for part in Path(value).parts):
        raise InputError(what, " is too long for the name of a file or folder. Give a shorter one.")
    # No shell does this for Python code, or on Windows.
    return os.path.expanduser(value)  # noqa: PTH111 (it never raises)


def page(what: Argument, value: Any) -> Any:
    """A file; or, for the usual one, True or the flag alone."""
    return value if isinstance(value, bool | str) and value in (True, False, "") else path(what, value)


def _refuse_huge(what: Argument | str, value: Any) -> None:
    """Before it is parsed, or quoted in a message."""
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        raise InputError(what, f" has {len(value):,} characters; the limit is {_LONGEST_TEXT:,}.")
    if isinstance(value, int) and abs(value) > 10**100:
        raise InputError(what, " has more than 100 digits. Give a smaller number.")


def warn_of_no_effect(name: str, *when: object) -> None:
    warn(Argument(name), " has no effect ", *when, ".")


def seed_of(value: Any) -> int:
    """The seed given, or else a new one."""
    import secrets

    return secrets.randbelow(10**9) if value is None else whole(Argument("seed"), value, 0, MAX_SEED)


def sizes_of(players: Any) -> list[int]:
    """Numbers of players, from 3, [2, 3] or "2,3"."""
    typed = ",".join(map(str, list_of(players))).strip()
    if not re.fullmatch(r"[234]([, ]+[234])*", typed):
        fix = "Write it as 3, or as 2,3,4."
        raise InputError(Argument("players"), " is ", Value(players), f", but the game is for 2 to 4 players. {fix}")
    return sorted({int(size) for size in re.findall("[234]", typed)})


def list_of(things: Any) -> list[Any]:
    """One thing stands for a list of one, and None for none."""
    if things is None:
        return []
    if not isinstance(things, Iterable) or isinstance(things, str | bytes | Mapping) or not getattr(things, "ndim", 1):
        return [things]
    if len(found := list(islice(things, _MOST_LISTED + 1))) > _MOST_LISTED:
        raise InputError(Value(things), f" holds more than {_MOST_LISTED:,} values, the limit. Give fewer.")
    # A set's order differs from one process to the next, and the games would with it.
    return sorted(found, key=str) if isinstance(things, set | frozenset) else found


def each_named(things: Any) -> list[Any]:
    """Names may also be listed with commas. What follows a comma as `key=` is still a parameter."""
    named = []
    for thing in list_of(things):
        if isinstance(thing, str) and thing.strip() and not os.path.isfile(thing):  # noqa: PTH113 (it never raises)
            named += [name.strip() for name in re.split(r",(?!\s*[\w-]+\s*=)", thing) if name.strip()]
        else:
            named.append(one_strategy("Each of those named", thing))
    return named


def as_texts(settings: Settings | None) -> list[str]:
    """KEY=VALUES texts, as `vary` takes them. A list or range is several values; a list in a list is one."""
    if not isinstance(settings, Mapping):
        return [str(setting) for setting in list_of(settings)]
    return [
        f"{key}={','.join('/'.join(map(str, list_of(value))) for value in list_of(values))}"
        for key, values in settings.items()
    ]


def _settings(what: Argument, given: Any) -> Settings:
    return {str(key): value for key, value in given.items()} if isinstance(given, Mapping) else as_texts(given)


@dataclass(frozen=True)
class Spec:
    """What an argument's type and default do not say. In `help`, {out} stands for the flag of `out`."""

    help: str = ""
    metavar: str | None = None
    check: Callable[[Argument, Any], Any] | None = None  # refuses a value, or gives its checked form
    many: bool = False  # it may be given several times
    bare: str | None = None  # its value where the flag stands alone


_SETTINGS = 'One rule, component value or ability, as goal_fire=13 or "animals.wolf.ability=+1 water".'
Strategies = Annotated[Iterable[Named], Spec(metavar="[STRATEGY]...", many=True)]
Seed = Annotated[int | None, Spec("By default one is picked and printed.", "S", Between(0, MAX_SEED))]
Workers = Annotated[int | None, Spec("Threads that play. By default, one a core.", "N", Between(1, MAX_WORKERS))]
NoJit = Annotated[bool, Spec("Run .py strategies as plain Python: slowly, with the same games.")]
NoReport = Annotated[bool, Spec("Skip the charts and the HTML page.")]
# Where an argument has no check of its own.
_CHECK_OF_TYPE: dict[Any, Callable[[Any, Any], Any]] = {
    bool: switch,
    str | None: text,
    Named: one_strategy,
    File: path,
    File | None: path,
    File | bool | None: page,
}


@dataclass(frozen=True)
class Arguments:
    """A subclass's docstring is its command's help. Fields that are not keyword-only are the positional arguments."""

    command: ClassVar[str]

    def __post_init__(self) -> None:
        self.settle(**self.checked(vars(self)))

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Some of the arguments in their checked form."""
        values = dict(given)
        for field in (field for field in fields(cls) if field.name in given):
            annotation, spec = get_args(field.type)
            what: Any = Argument(field.name) if field.kw_only else f"The argument '{field.name}'"
            value = given[field.name]
            _refuse_huge(what, value)
            check = spec.check or _CHECK_OF_TYPE.get(annotation)
            if check and (value is not None or field.default is MISSING):
                values[field.name] = check(what, value)
        return values

    def warn_if_given(self, names: Iterable[str], *when: object) -> None:
        """These arguments have nothing to do."""
        for name in names:
            if getattr(self, name) != getattr(type(self), name):
                warn_of_no_effect(name, *when)

    def settle(self, **values: Any) -> None:
        """Put arguments in their checked form, which is the one that a manifest keeps."""
        for name, value in values.items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True, kw_only=True)
class RuleArguments(Arguments):
    rules: Annotated[File | None, Spec("A .toml file of rule changes, or a preset: rulebook, summary.", "FILE")] = None
    settings: Annotated[Settings | None, Spec(_SETTINGS, "KEY=VALUE", _settings, many=True)] = None
    animals: Annotated[File | None, Spec("A CSV or .xlsx sheet of animal cards.", "FILE")] = None
    trees: Annotated[File | None, Spec("A CSV or .xlsx sheet of trees.", "FILE")] = None
    encoding: Annotated[str | None, Spec("Of those files, if not UTF or cp1252; as cp1251.", "NAME")] = None

    @property
    def names_rules(self) -> bool:
        return bool(self.rules or self.settings or self.animals or self.trees)

    def rules_asked(self) -> "Rules":
        from lfsim.simcore.rulebook.rule_files import load_rules, parse_settings

        changes = self.settings if isinstance(self.settings, Mapping) else parse_settings(self.settings or ())
        return load_rules(self.rules, changes, self.animals, self.trees, self.encoding)


@dataclass(frozen=True, kw_only=True)
class ExperimentArguments(RuleArguments):
    """Those of every command that plays games into a run folder. Each gives `games` its own meaning and default."""

    games: Annotated[int, Spec("How many games to play.", check=count)] = 100_000
    seed: Seed = None
    summary_only: Annotated[bool, Spec("Keep the tallies, but no row for each game.")] = False
    out: Annotated[File | None, Spec("The run folder. By default a new one under results/runs.", "DIR")] = None
    resume: Annotated[bool, Spec("Go on with the run in {out}, or extend it to more {games}.")] = False
    workers: Workers = None
    scheduler: Annotated[str | None, Spec("Play on this Dask cluster.", "ADDRESS")] = None
    no_jit: NoJit = False
    no_report: NoReport = True  # a switch is off at the command line, which therefore writes the report


@dataclass(frozen=True)
class ReportArguments(Arguments):
    """Rebuild tables, charts and the page from stored runs.

    Runs of the same line-up and rules are pooled. Those that differ are set side by side,
    and those under other rules are set against the first, as before and after.
    """

    command = "report"

    folder: Annotated[File | Sequence[File], Spec(metavar="DIR...", many=True)]
    _: KW_ONLY
    name: Annotated[
        str | Sequence[str], Spec("What to call a folder's variant. Give one for each.", "NAME", names, many=True)
    ] = ()
    out: Annotated[File | None, Spec("Where to write. By default a single run's folder, or a new one.", "DIR")] = None
    no_report: NoReport = False
