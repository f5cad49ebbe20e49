"""The players' guide: `expert`'s usual ways, from the tables of its habits."""

from collections.abc import Callable, Iterator

import pandas as pd

from study.lab import SIZES
from study.wording import markdown

# With fewer games than this, a situation is left out.
_FEWEST_GAMES = 50
_FRAGMENTS = {"0": "no fragment", "1": "one fragment", "2": "two fragments"}
_STAGES = {"Rounds 1 and 2": (1, 2), "Rounds 3 to 5": (3, 5), "From round 6": (6, 100)}


def _commonest(rows: pd.DataFrame, column: str, count: int) -> str:
    times = rows.groupby(column)["times"].sum()
    shares = (times / times.sum()).nlargest(count)
    return ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share >= 0.01)


def _first_cards(rows: pd.DataFrame) -> str:
    best = rows[rows["games"] >= _FEWEST_GAMES].nlargest(3, "low")
    return ", ".join(f"{card} {share:.0%}" for card, share in zip(best["card"], best["share"], strict=True))


def _stops_from(rows: pd.DataFrame) -> str:
    """The lowest odds at which it surely stops more often than not, as it does at all higher odds that it met."""
    stops = rows[(rows["choice"] == "stop") & (rows["games"] >= _FEWEST_GAMES)]
    stops = stops[~stops["bust_chance"].isin(["none", "busted"])]
    if stops.empty:
        return ""
    shy = stops[(stops["high"] > 0.5)[::-1].cummin()[::-1] & (stops["low"] > 0.5)]
    return f"{shy['bust_chance'].iloc[0]}, where it stops {shy['share'].iloc[0]:.0%}" if len(shy) else "no clear limit"


def _ways(tables: dict[str, pd.DataFrame]) -> Iterator[tuple[str, pd.DataFrame, Callable[[pd.DataFrame], str]]]:
    drawing, actions = tables["habit_drawing"], tables["habit_actions"]
    for held, told in _FRAGMENTS.items():
        yield (
            f"With {told}, it mostly stops drawing from a bust chance of",
            drawing[drawing["fragments"] == held],
            _stops_from,
        )
    yield (
        "Its very first action",
        tables["habit_opening"].query("order == 1"),
        lambda rows: _commonest(rows, "action", 2),
    )
    yield "Its first card, when on offer and affordable", tables["habit_first_cards"], _first_cards
    for order, told in enumerate(("first", "second", "third"), start=1):
        trees, cells = (tables[name][tables[name]["order"] == order] for name in ("habit_trees", "habit_cells"))
        yield f"Its {told} tree", trees, lambda rows: _commonest(rows, "tree", 3)
        yield "… and where", cells, lambda rows: _commonest(rows, "cell", 2)
    for told, rounds in _STAGES.items():
        yield (
            f"{told}, its actions",
            actions[actions["round"].between(*rounds)],
            lambda rows: _commonest(rows, "action", 3),
        )


def usual_ways(tables: dict[str, pd.DataFrame]) -> str:
    rows = [
        [way, *(tell(table[table["players"] == players]) or "seldom met" for players in SIZES)]
        for way, table, tell in _ways(tables)
    ]
    return markdown(["", *(f"{players} players" for players in SIZES)], rows)
