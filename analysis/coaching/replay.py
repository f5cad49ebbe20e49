"""`replay`: game records, checked against the rules and scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lfsim.analysis.coaching.arguments import ReplayArguments, game_source
from lfsim.analysis.python_calls import taking
from lfsim.simcore.records import replaying
from lfsim.simcore.records.reading import GameRecord, read_records


def outcomes(asked: ReplayArguments) -> Iterator[tuple[GameRecord, dict[str, Any]]]:
    """Each record as it is read, with its outcome or its first illegal event."""
    source = asked.file if isinstance(asked.file, list) else game_source(asked.file)
    for record in read_records([source] if isinstance(source, dict) else source, asked.rules_asked(), asked.encoding):
        try:
            yield record, replaying.replay(record).outcome()
        except replaying.IllegalEvent as error:
            yield record, {"error": error.reason, "event": error.number}


@dataclass(frozen=True)
class Replayed:
    summary: list[dict[str, Any]]  # one for each game, as --json prints one a line


@taking(ReplayArguments)
def replay(asked: ReplayArguments) -> Replayed:
    """Check game records against the rules, and score them. `file` may also be a record, or a list of records."""
    return Replayed([outcome for _, outcome in outcomes(asked)])
