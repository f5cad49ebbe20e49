"""Every rule option: what it means, and which values it takes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from lfsim.simcore import limits
from lfsim.simcore.files import fold_key, one_of, whole_number, yes_or_no
from lfsim.simcore.rulebook.abilities import parse_ability
from lfsim.simcore.rulebook.board import parse_rocks

RANDOM_SEAT = "random"


@dataclass(frozen=True)
class Option:
    meaning: str
    parse: Callable[[object], Any]


def as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else re.split(r"[,/;\s]+", str(value).strip("[]() "))


def _number(meaning: str, low: int, high: int) -> Option:
    return Option(f"{meaning} ({low} to {high})", partial(whole_number, low=low, high=high))


def _word(meaning: str, *choices: str) -> Option:
    return Option(f"{meaning} ({' or '.join(choices)})", partial(one_of, choices=choices))


def _one_or_three(meaning: str, high: int) -> Option:
    def parse(value: object) -> tuple[int, ...]:
        numbers = tuple(whole_number(item, 0, high) for item in as_list(value))
        if len(numbers) not in (1, 3):
            raise ValueError(f"it takes one number or three, not {len(numbers)}")
        return numbers * (3 // len(numbers))

    return Option(f"{meaning} (0 to {high})", parse)


def _rocks(players: int) -> Option:
    def parse(value: object) -> tuple[int, ...]:
        rocks = tuple(whole_number(item, 0, limits.MAX_ROCKS - 1) for item in as_list(value))
        if not len(rocks) == len(set(rocks)) == players:
            raise ValueError(f"it takes {players} different rocks, one for each seat")
        return rocks

    return Option(f"The rocks that {players} spirits start on, in seat order (the first rock is 0)", parse)


def _by_seat(meaning: str, high: int) -> Option:
    def parse(value: object) -> tuple[int, ...]:
        numbers = tuple(whole_number(item, 0, high) for item in as_list(value))
        if not 1 <= len(numbers) <= limits.MAX_PLAYERS:
            raise ValueError(f"it takes one number for all, or one for each seat, not {len(numbers)}")
        unlisted = numbers if len(numbers) == 1 else (0,)
        return numbers + unlisted * (limits.MAX_PLAYERS - len(numbers))

    return Option(f"{meaning} (0 to {high})", parse)


def _first_seat(value: object) -> int | str:
    try:
        return RANDOM_SEAT if fold_key(str(value)) == RANDOM_SEAT else whole_number(value, 1, limits.MAX_PLAYERS)
    except ValueError as error:
        raise ValueError(f"{error}. It takes a seat, or '{RANDOM_SEAT}'") from None


OPTIONS = {
    "goal_trees": _number("The trees score that ends the game", 1, 999),
    "goal_fire": _number("The fire score that ends the game", 1, 999),
    "goal_flowers": _number("The flowers score that ends the game", 1, 999),
    "bust_limit": _number("The loneliness at which a player busts", 1, 50),
    "circle_capacity": _number("The most fire tiles that the circle holds", 1, 99),
    "market_width": _number("Cards face up at each level", 1, limits.MAX_MARKET_WIDTH),
    "fragment_stock": _number("Fragments in the game", 0, limits.MAX_STOCK),
    "fire_stock": _one_or_three("Fire tiles in stock: one number, or three for values 2, 3, 4", limits.MAX_STOCK),
    "victory_tiles": _one_or_three("Each player's victory tiles: one number, or trees, fire, flowers", 50),
    "start_rocks_2p": _rocks(2),
    "start_rocks_3p": _rocks(3),
    "start_rocks_4p": _rocks(4),
    "first_seat": Option("The seat that holds the Sacred Tree first (1 to 4, or random)", _first_seat),
    "round_cap": _number("Rounds after which an undecided game is unfinished", 1, limits.MAX_ROUNDS),
    "fragment_effect": _word("What a fragment may do to the last card", "discard", "discard-or-ignore"),
    "fragment_chain": Option("Whether a fragment removes any last card, not only one just drawn", yes_or_no),
    "varans_per": _word("What a burnt player takes one varan for", "tile", "value"),
    "bonus_actions": _word("Whether bonus actions must be taken", "compulsory", "optional"),
    "actions": _word("Whether ordinary actions must be taken", "compulsory", "optional"),
    "laps": Option(f"Whether a move may go round the whole circle, up to {limits.MAX_MOVE} free rocks", yes_or_no),
    "start_fragments": _by_seat(
        "Fragments held at the start: one number for all, or one for each seat", limits.MAX_START_FRAGMENTS
    ),
    "rocks": Option(
        f"Each rock's bonus: attract, extinguish, plant, fragment or none ({limits.MIN_ROCKS} to {limits.MAX_ROCKS})",
        lambda value: parse_rocks(as_list(value)),
    ),
    "ability": Option("An ability that every spirit has, such as +1 fragment if behind >= 3", parse_ability),
}

# What `--rules NAME` sets when there is no such file.
PRESETS: dict[str, dict[str, Any]] = {
    "rulebook": {
        "fragment_chain": False,
        "bonus_actions": "optional",
        "actions": "optional",
        "laps": True,
        "fire_stock": (19, 19, 19),  # 58 tiles with the one that starts on the circle
    },
    "summary": {"fragment_effect": "discard-or-ignore", "varans_per": "value", "fire_stock": (5, 5, 4)},
}
