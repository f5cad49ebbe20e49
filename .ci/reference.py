"""Check lfsim against games and statistics from an independent implementation: python reference.py FOLDER"""

import gzip
import json
import sys
from math import sqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import lfsim
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord, read_records
from lfsim.simcore.records.replaying import IllegalEvent, replay

GAMES, MOST_ERRORS = 300_000, 4.0


def with_expected(path: Path) -> list[tuple[GameRecord, Any]]:
    with gzip.open(path) as file:
        return list(zip(read_records(path), (json.loads(line)["expected"] for line in file), strict=True))


def agrees(record: GameRecord, expected: Any) -> bool:
    checks = []

    def note(position: Position) -> None:
        kept = ("fragments", "rock", "deck", "discard", "varans")
        seats = [
            {"totals": list(seat["totals"].values()), **seat["scores"], **{key: seat[key] for key in kept}}
            for seat in position.board()["seats"]
        ]
        checks.append({"circle": position.circle(), "seats": seats})

    try:
        found = replay(record, note).outcome() | {"after_actions": checks}
    except IllegalEvent as refusal:
        return refusal.number == expected.get("event")
    return all(found[key] == expected.get(key) for key in ("winners", "rounds", "scores", "after_actions"))


def worst_error(expected: Any) -> float:
    """The largest difference between random play here and there, in standard errors."""
    with TemporaryDirectory() as folder:
        found = lfsim.run(["random"] * expected["players"], games=GAMES, seed=1, summary_only=True, out=folder).summary
    rates = [row["win_rate"] for row in found["by_seat"]] + [row["share"] for row in found["by_condition"]]
    truths = expected["by_seat"] + [expected["by_condition"][row["condition"]] for row in found["by_condition"]]
    gaps = [(rate - truth) / sqrt(truth * (1 - truth)) for rate, truth in zip(rates, truths, strict=True)]
    gaps.append((found["mean_rounds"] - expected["mean_rounds"]) / expected["rounds_sd"])
    return max(map(abs, gaps)) / sqrt(1 / GAMES + 1 / expected["games"])


def main(folder: Path) -> bool:
    results = []
    for name in ("games", "illegal"):
        agreed = [agrees(*game) for game in with_expected(folder / f"{name}.jsonl.gz")]
        print(f"{name}: {sum(agreed)} of {len(agreed)} agree")
        results += agreed
    for expected in json.loads((folder / "random-play.json").read_text())["yardstick"]:
        error = worst_error(expected)
        print(f"random play, {expected['players']} players: at most {error:.1f} standard errors apart")
        results.append(error < MOST_ERRORS)
    return all(results)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
