"""The loop over many games, tailored to one line-up's strategies and one set of rules."""

from collections.abc import Sequence
from functools import lru_cache

from lfsim.simcore.engine.batch import Batch, play_batch
from lfsim.simcore.engine.match import Hooks
from lfsim.simcore.native.compiling import Entry
from lfsim.simcore.native.structs import bytes_of
from lfsim.simcore.tailoring.tailor import Pattern

_pattern = lru_cache(maxsize=64)(Pattern)


def pattern_of(batch: Batch, hooks: Sequence[Entry]) -> Pattern:
    """What stays the same in all of a batch's games."""
    start = batch.seatings[0].start
    fields = {
        "Game.players": bytes_of(start, "players"),
        "Game.hiding": bytes_of(batch, "hiding"),
        "Match.is_journaled": bytes_of(batch.match, "is_journaled"),
        "Match.counts_usage": bytes_of(batch.match, "counts_usage"),
    }
    return _pattern(play_batch, tuple(hooks), tuple(fields.items()), (("Game.rules", bytes_of(start.rules)),))


def numbered(hooks: Hooks, entries: Sequence[Entry]) -> Hooks:
    """A strategy's hooks as the tailored loop calls them: by their places among `entries`, from 1."""
    numbers, renumbered = {entry.address: number for number, entry in enumerate(entries, start=1)}, Hooks()
    for row, addresses in zip(renumbered.address, hooks.address, strict=True):
        row[:] = [address and numbers[address] for address in addresses]
    return renumbered
