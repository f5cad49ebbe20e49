"""Rule keys that hold for one table size, as `goal_fire_2p`, or for one seat, as `start_fragments.1`."""

import re
from dataclasses import dataclass

from lfsim.simcore.files import fold_key

# A rule of these holds for every seat that has no key of its own. The others for one seat are lists by seat.
SEAT_EXCEPTIONS = ("victory_tiles", "goal_trees", "goal_fire", "goal_flowers", "bust_limit", "ability")
PER_SEAT = ("start_rocks", "start_fragments", *SEAT_EXCEPTIONS)
_SEAT = re.compile(rf"({'|'.join(PER_SEAT)})(?:_([234])p)?\.([0-9]{{1,6}})(?:_([234])p)?")
_SIZE = re.compile(r"(.+)[-_ ]([234])p", re.IGNORECASE)


@dataclass(frozen=True)
class Key:
    rule: str
    players: int | None = None  # the one table size that it holds for
    seat: int | None = None  # the one seat, from 1

    def __str__(self) -> str:
        return self.rule + (f"_{self.players}p" if self.players else "") + (f".{self.seat}" if self.seat else "")

    @property
    def plain(self) -> str:
        """The key without its table size."""
        return str(Key(self.rule, None, self.seat))

    @property
    def is_always_sized(self) -> bool:
        """Whether the standard game itself gives this rule for each table size."""
        rule = fold_key(self.rule)
        return rule == "start_rocks" or (rule.startswith("trees.") and rule.endswith(".stock"))


def parse_key(text: str) -> Key:
    if found := _SEAT.fullmatch(fold_key(text)):
        size = found[2] or found[4]
        return Key(found[1], int(size) if size else None, int(found[3]))
    if found := _SIZE.fullmatch(text.strip()):
        return Key(found[1], int(found[2]))
    return Key(text)
