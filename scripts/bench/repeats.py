"""Running the benchmark. Each repeat takes every measure once, so a busy spell touches all alike."""

import os
import platform
import shlex
from collections import defaultdict
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

from lfsim.analysis.arguments import RuleArguments, list_of, warn_of_no_effect
from lfsim.scripts.bench.cluster import standard_setup
from lfsim.scripts.bench.processes import SEED, peer_speed, timed, timed_run
from lfsim.scripts.bench.sections import QUICK_LINE_UPS, SECTIONS, TAKEN_ONCE, VARIANT_PLAYERS, Bench
from lfsim.scripts.printing import tell
from lfsim.simcore import VERSION
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import one_of
from lfsim.simcore.messages import Argument, flag_of, listed
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.tailoring import tailor as tailoring

# In a benchmark of fewer games, which is only a trial, building the loops would take most of the time.
_FEWEST_TO_TAILOR = 10_000
_USED_BY = {
    "peer": ("engine", "expert", "env", "workers"),
    "baseline": ("expert", "compile", "first-use"),
    "scale": ("size",),
}


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), platform.machine())


def _chosen(only: str | None, memory: bool) -> list[str]:
    try:
        named = [one_of(name, tuple(SECTIONS)) for name in only.split(",")] if only else set(SECTIONS) - {"memory"}
    except ValueError as error:
        raise InputError(Argument("only"), f": {error}.") from None
    return [name for name in SECTIONS if name in named or (memory and name == "memory")]


def _get_ready(bench: Bench, sections: list[str]) -> None:
    """Let a faulty command fail at once, and compile all that a long run would, so that no measure includes it."""
    if bench.peer:
        peer_speed(bench.peer, 2, 1000)
    if bench.baseline:
        timed([*bench.baseline, "--help"])
    tell("Compiling whatever is not in the cache.")
    timed_run(["random", "tree-rush"] + (["expert", "master"] if "expert" in sections else []), 1, "--no-report")
    setups = []
    if {"engine", "workers", "others", "size", "memory"} & set(sections):
        setups += [standard_setup(lineup[:players]) for lineup in QUICK_LINE_UPS.values() for players in (2, 3, 4)]
    if "variant" in sections:
        usual = [standard_setup(lineup[:VARIANT_PLAYERS]) for lineup in QUICK_LINE_UPS.values()]
        setups += [*usual, *(replace(setup, rules=bench.variant) for setup in usual)]
    for setup in setups if bench.games >= _FEWEST_TO_TAILOR else ():
        spec = setup.chunk(SEED, range(0)).loop_spec()
        if spec and not spec.path.exists():
            tailoring.build(spec)


def _flags_of(variant: RuleArguments) -> list[str]:
    given = [(name, item) for name, value in vars(variant).items() for item in list_of(value)]
    return [word for name, item in given for word in (flag_of(name), item)]


def measure(
    games: int,
    repeats: int,
    peer: str | None,
    baseline: str | None,
    only: str | None,
    scale: bool,
    memory: bool,
    **rule_arguments: Any,
) -> dict[str, Any]:
    variant = RuleArguments(**rule_arguments)
    rules = variant.rules_asked()
    bench = Bench(games, _words_of("peer", peer), _words_of("baseline", baseline), scale, rules, _flags_of(variant))
    sections = _chosen(only, memory)
    if "variant" not in sections:
        variant.warn_if_given(vars(variant), "without the section variant")
    elif variant.names_rules:
        rules.check_players(VARIANT_PLAYERS)
    elif only:
        raise InputError("The section variant needs other rules. Name them with ", Argument("rules"), ".")
    else:
        sections.remove("variant")
    for name, is_given in (("peer", peer), ("baseline", baseline), ("scale", scale)):
        if is_given and not set(sections) & set(_USED_BY[name]):
            warn_of_no_effect(name, f"without the section {listed(_USED_BY[name], 'or')}")
    taken = defaultdict[tuple[str, str, str], list[float]](list)
    _get_ready(bench, sections)
    for repeat in range(repeats):
        for section in (name for name in sections if not repeat or name not in TAKEN_ONCE):
            tell(f"Measuring, {repeat + 1} of {repeats}: {section}. Leave the machine idle.")
            for heading, name, unit, value in SECTIONS[section](bench):
                taken[heading, name, unit].append(value)
    return {
        "machine": {"processor": _processor(), "cores": core_count(), "system": platform.system()},
        "versions": {"lfsim": VERSION, "python": platform.python_version()}
        | {name: version(name) for name in ("numba", "numpy", "pandas", "pyarrow")},
        "games": games,
        "seed": SEED,
        "measures": [
            {"section": section, "name": name, "unit": unit, "repeats": len(values)}
            | {"median": median(values), "min": min(values), "max": max(values)}
            for (section, name, unit), values in taken.items()
        ],
    }


def _words_of(name: str, command: str | None) -> list[str]:
    if command and os.name == "nt":
        # There a backslash is part of a path, and escapes nothing.
        command = command.replace("\\", "\\\\")
    try:
        return shlex.split(command or "")
    except ValueError as error:
        raise InputError(Argument(name), f" is not a whole command: {error}. Check its quotes.") from None
