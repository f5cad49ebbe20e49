"""An experiment: a frozen dataclass of a command's arguments, which plans, plays and reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from lfsim.analysis.arguments import File, Named, Settings, count, list_of, seed_of, workers_of
from lfsim.analysis.commands import HOMES
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.analysis.runs.manifest import MANIFEST, Manifest
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.rule_files import load_rules, parse_settings
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player

# These say how and where games are played. They change no game, so a run does not keep them.
HOW_TO_PLAY = ("out", "resume", "workers", "scheduler", "no_jit", "no_report")
RULE_ARGUMENTS = ("rules", "settings", "animals", "trees", "encoding")
_KINDS: dict[str, type["Experiment"]] = {}


def _path(flag: str, file: File | None) -> Path | None:
    if file and not isinstance(file, str | PathLike):
        raise InputError(f"{flag} names a file, and {file!r:.60} is none. To change a value, use --set.")
    return Path(file) if file else None


def rules_named(
    rules: File | None, settings: Settings | None, animals: File | None, trees: File | None, encoding: str | None = None
) -> Rules:
    """The rules that --rules, --set, --animals and --trees name."""
    changes = settings if isinstance(settings, Mapping) else parse_settings(map(str, list_of(settings)))
    return load_rules(_path("--rules", rules), changes, _path("--animals", animals), _path("--trees", trees), encoding)


@dataclass(frozen=True)
class Plan:
    words: str  # what will be played, to follow "Playing"
    lineup: Sequence[Player]  # every strategy that is named
    setups: Sequence[Setup] = ()
    settings: dict[str, Any] = field(default_factory=dict)  # what shapes the games: --resume refuses other values
    games: int = 0  # in all, where the setups do not tell


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """The fields are the arguments of the function, and the manifest keeps them for --resume."""

    command: ClassVar[str]
    # The fields that name strategies.
    naming: ClassVar[tuple[str, ...]] = ("strategies",)
    # Without a report of its own, its games are pooled with those of other runs, and reported as `run`'s are.
    report: ClassVar["staticmethod[[Run], Contents] | None"] = None

    games: int = 100_000
    seed: int | None = None
    rules: File | None = None
    settings: Settings | None = None
    animals: File | None = None
    trees: File | None = None
    encoding: str | None = None
    summary_only: bool = False
    out: File | None = None
    resume: bool = False
    workers: int | None = None
    scheduler: str | None = None
    no_jit: bool = False
    no_report: bool = True

    def __init_subclass__(cls) -> None:
        if "command" in vars(cls):
            _KINDS[cls.command] = cls

    def __post_init__(self) -> None:
        self.settle(games=count("--games", self.games), seed=seed_of(self.seed), workers=workers_of(self.workers))
        self.settle(out=self.out or new_folder_name(self.command))

    def settle(self, **values: Any) -> None:
        """Put arguments in their checked form, which is the one that the manifest keeps."""
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @classmethod
    def folder_for(cls, out: File) -> Path:
        return Path(out)

    @property
    def folder(self) -> Path:
        return self.folder_for(self.out or "")

    def stored_settings(self) -> dict[str, Any] | None:
        """Those of the run that --resume goes on with, if it has begun."""
        return Manifest.load(self.folder).settings if self.resume and (self.folder / MANIFEST).exists() else None

    def rules_asked(self) -> Rules:
        return rules_named(*(getattr(self, name) for name in RULE_ARGUMENTS))

    def named(self) -> Sequence[Named]:
        """Every strategy that takes part, as it was given."""
        raise NotImplementedError

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        """Check the request. `lineup` is what `named` gave, loaded. Nothing is written until this returns."""
        raise NotImplementedError

    def play(self, session: Session, plan: Plan) -> dict[str, Any] | None:
        """Play, and conclude the session. What is returned is added to this sitting's summary."""
        session.play(plan.setups)
        session.conclude()
        return None


def kind_of(command: str) -> type[Experiment]:
    """The experiment that a manifest names."""
    if command in HOMES:
        import_module(HOMES[command])
    if command not in _KINDS:
        raise InputError(f"This lfsim has no command '{command[:40]}', which made the run. Upgrade lfsim.")
    return _KINDS[command]
