"""Carrying out any experiment: take up its stored run, plan, play, and give the results."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

from lfsim.analysis.commands import arguments_of
from lfsim.analysis.experiment import HOW_TO_PLAY, RULE_ARGUMENTS, Experiment
from lfsim.analysis.python_calls import Caller, public_function
from lfsim.analysis.results import Results
from lfsim.analysis.runs.manifest import MANIFEST, Manifest, player_differences
from lfsim.analysis.runs.progress import ProgressBar
from lfsim.analysis.runs.session import Execution, Session
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Call
from lfsim.strategies.loading.player_spec import Player, lineup_with_functions, parse_lineup
from lfsim.strategies.policies import PolicyFunction
from lfsim.strategies.training_range import as_stored_with

P = ParamSpec("P")
T = TypeVar("T")
_ABSOLUTE = re.compile(r"(?:^|(?<=[=,]))(?:/|[A-Za-z]:[/\\])[^:,]*")
_log = logging.getLogger("lfsim")


def _portable(value: Any) -> Any:
    """An argument without absolute paths, since a run folder is sent to others."""

    def shortened(found: re.Match[str]) -> str:
        path = Path(found[0])
        return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else path.name

    if isinstance(value, str | os.PathLike):
        return _ABSOLUTE.sub(shortened, os.fspath(value))
    return list(map(_portable, value)) if isinstance(value, list | tuple) else value


def _plain(value: Any) -> Any:
    """An argument as JSON holds it. A class is only named: the manifest has it whole among its strategies."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [_plain(item) for item in value]
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


def _stored(kind: type[Experiment], given: Mapping[str, Any]) -> Manifest | None:
    """The run that a request goes on with, if any."""
    if not given.get("resume"):
        return None
    if not given.get("out"):
        raise InputError(Argument("resume", True), " needs ", Argument("out"), ", the folder of the run to go on with.")
    if not ((folder := kind.folder_for(given["out"])) / MANIFEST).exists():
        if set(given) <= set(HOW_TO_PLAY):
            fix = ("Check ", Argument("out"), ", or give the whole request again.")
            raise InputError(f"{folder} holds no run to go on with. ", *fix)
        return None
    stored = Manifest.load(folder)
    if stored.command != kind.command:
        raise InputError(f"{folder} holds a run of ", Call(stored.command), ". Resume it with that command.")
    return stored


def _read_again(read: Callable[[], T], kept: T | None) -> T:
    """What a run's files hold today, so that a change is noticed; where they cannot be read, what the run kept."""
    try:
        return read()
    except InputError:
        if kept is None:
            raise
        _log.info("What the run was given cannot be read again from here, so it goes on with its own copies.")
        return kept


def _seated(experiment: Experiment) -> tuple[list[Player], dict[str, PolicyFunction]]:
    named = experiment.named()
    return lineup_with_functions(named) if experiment.seats_functions else (parse_lineup(named), {})


def carry_out(kind: type[Experiment], given: Mapping[str, Any], caller: Caller) -> Results:
    """`given` holds just the arguments that the caller named. With `resume`, the others are as they were."""
    given = kind.checked(given)
    stored = _stored(kind, given)
    defaults = {field.name: field.default for field in fields(kind)}
    kept = {name: value for name, value in (stored.options if stored else {}).items() if name in defaults}
    experiment = kind(**(kept | dict(given)))
    rules = _read_again(
        experiment.rules_asked, stored.rules if stored and given.keys().isdisjoint(RULE_ARGUMENTS) else None
    )
    no_functions: dict[str, PolicyFunction] = {}
    lineup, functions = _read_again(
        lambda: _seated(experiment),
        (stored.strategies, no_functions) if stored and given.keys().isdisjoint(kind.strategy_fields) else None,
    )
    for player in (player for player in lineup if player.is_function and player.label not in functions):
        raise InputError(f"A run does not keep the function {player.label}. To go on, name it again, from Python.")
    # Pinned now, so that a resumed run goes on with the same weights.
    plan = experiment.plan([player.with_shipped_assets() for player in lineup], rules)
    experiment.warn_of_idle_arguments()
    seed = cast(int, experiment.seed)
    if stored and not any(player_differences(stored.strategies, plan.lineup)):
        # Labels and shipped weights may have moved on since. The run keeps its own.
        plan = experiment.plan(list(map(as_stored_with, stored.strategies)), rules)
    asked = {name: _portable(getattr(experiment, name)) for name in defaults if name not in HOW_TO_PLAY}
    unusual = {
        name: value
        for name, value in asked.items()
        if name in ("games", "seed") or _plain(value) not in (_plain(defaults[name]), [], {})
    }
    manifest = Manifest(
        kind.command,
        seed,
        experiment.games,
        rules,
        list(plan.lineup),
        plan.settings,
        experiment.summary_only,
        caller.spell(kind, unusual),
        _plain(asked),
    )
    bar = ProgressBar(0 if stored else plan.games, is_wanted=not experiment.no_jit)
    execution = Execution(
        experiment.folder,
        experiment.workers,
        experiment.scheduler,
        not experiment.no_jit,
        experiment.resume,
        bar.update,
        functions,
    )
    with Session(manifest, execution) as session, bar:
        again = {"games": experiment.games, "seed": seed, "out": experiment.out, "resume": True}
        caller.way_to_go_on = caller.spell(kind, {**given, **again})
        _log.info("Playing %s, with seed %s, under %s.", plan.words, seed, rules.summary())
        more = experiment.play(session, plan) or {}
        return Results([Run.of(session)], {"play_seconds": session.play_seconds, **more})


def function_of(experiment: Callable[P, Experiment]) -> Callable[P, Results]:
    """The public function of an experiment."""
    kind = cast(type[Experiment], experiment)

    def play(given: dict[str, Any]) -> Results:
        caller = Caller()
        try:
            results = carry_out(kind, given, caller)
        except (KeyboardInterrupt, OSError) as error:
            if caller.way_to_go_on:
                error.add_note(f"What was played is kept, for lfsim.load to read. Go on with:\n  {caller.way_to_go_on}")
            raise
        results._save(None, with_page=not given.get("no_report", True))
        return results._warned()

    return public_function(kind, play, arguments_of(kind.command).__doc__)
