"""The benchmark's results as text."""

from typing import Any

import numpy as np

from lfsim.scripts.printing import say, say_table, say_wrapped

_SECTIONS = {
    "speed": "Speed, storing included",
    "network": "The network",
    "cluster": "A local cluster",
    "start": "Starting",
    "size": "Time and peak memory",
    "ratios": "Ratios",
}
_NOTE = (
    "hearts and crazy_eights (OpenSpiel, in C++) and catanatron (Python) are other games, played at random; install "
    "the `bench` extra to measure them. A decision is one step that a player takes, forced or not: here a draw, "
    "a stop, a kind of action, or one card, tile, distance, tree or cell within it. Dealing and refilling are not "
    "decisions. They are set against `random` at 4 players on one worker."
)


def _figure(value: float) -> str:
    small = np.format_float_positional(value, 2, fractional=False, trim="-")
    return f"{value:,.0f}" if value >= 100 else f"{value:.2f}" if value >= 0.1 else small


def _row(measure: dict[str, Any]) -> list[str]:
    spread = f"{_figure(measure['min'])} to {_figure(measure['max'])}"
    return [measure["name"], _figure(measure["median"]), measure["unit"], spread, str(measure["repeats"])]


def say_results(results: dict[str, Any]) -> None:
    machine = results["machine"]
    say(f"{machine['processor']}, {machine['cores']} cores, {machine['system']}; seed {results['seed']}")
    say(", ".join(f"{name} {number}" for name, number in results["versions"].items()))
    for section, title in _SECTIONS.items():
        if rows := [_row(measure) for measure in results["measures"] if measure["section"] == section]:
            say_table(title, ["measure", "median", "unit", "spread", "repeats"], rows)
    if any(measure["unit"] == "decisions/s" and measure["section"] == "speed" for measure in results["measures"]):
        say()
        say_wrapped(_NOTE)
