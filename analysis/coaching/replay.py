"""`replay`: game records, checked against the rules and scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lfsim.analysis.arguments import File, Settings
from lfsim.analysis.experiment import rules_named
from lfsim.analysis.python_calls import for_python
from lfsim.simcore.records import replaying
from lfsim.simcore.records.reading import GameRecord, read_records
from lfsim.simcore.rulebook.rules import Rules


def outcomes(file: File, rules: Rules, encoding: str | None) -> Iterator[tuple[GameRecord, dict[str, Any]]]:
    """Each record as it is read, with its outcome or its first illegal event."""
    for record in read_records(Path(file), rules, encoding):
        try:
            yield record, replaying.replay(record).outcome()
        except replaying.IllegalEvent as error:
            yield record, {"error": str(error), "event": error.number}


@dataclass(frozen=True)
class Replayed:
    summary: list[dict[str, Any]]  # one for each game, as --json prints one a line


@for_python
def replay(
    file: File,
    *,
    rules: File | None = None,
    settings: Settings | None = None,
    animals: File | None = None,
    trees: File | None = None,
    encoding: str | None = None,
) -> Replayed:
    """Check game records against the rules, and score them."""
    return Replayed(
        [outcome for _, outcome in outcomes(file, rules_named(rules, settings, animals, trees, encoding), encoding)]
    )
