"""A run's stored rows, with columns that say which setting, gift or line-up each belongs to."""

from contextlib import suppress

import pandas as pd

from lfsim.analysis.runs.chunk_store import GAMES
from lfsim.analysis.runs.stored_run import Run

_LABEL_COLUMNS = {"run": "", "compare": "", "tournament": "line_up", "cards": "gift"}


def _varied(run: Run) -> pd.DataFrame:
    """By setup, the value of each key that a sweep varies. A baseline that is none of the settings has no values."""
    line_ups = run.manifest.settings.get("line_ups", 1)
    settings = run.manifest.settings.get("cells", [])
    cells = {at * line_ups + line_up: setting for setting, at in reversed(settings) for line_up in range(line_ups)}
    values = pd.DataFrame.from_dict(cells, orient="index")
    for key in values:
        with suppress(ValueError):
            values[key] = pd.to_numeric(values[key])
    return values


def game_rows(run: Run) -> pd.DataFrame:
    rows = pd.read_parquet(sorted((run.folder / GAMES).glob("part-*.parquet")))
    setups = run.manifest.setups
    numbers = rows["table"].to_numpy()
    added = {}
    if column := _LABEL_COLUMNS.get(run.manifest.command, "setting"):
        added[column] = pd.Categorical([setup.label for setup in setups]).take(numbers)
    added |= {key: values.reindex(numbers).to_numpy() for key, values in _varied(run).items() if key not in rows}
    if any(setup.handicap for setup in setups):
        # A gift goes round the seats, game by game.
        by_setup = pd.DataFrame({"players": setup.players, "has_gift": bool(setup.handicap)} for setup in setups)
        players, has_gift = (by_setup[name].to_numpy()[numbers] for name in by_setup)
        added["is_gifts_seat"] = has_gift & (rows["game"] % players + 1 == rows["seat"])
    return rows.assign(**added)
