"""What Python functions chose in a run, with which its games are played again without them."""

import io
import re
from pathlib import Path

import numpy as np

from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format, when_free, write_atomically
from lfsim.strategies.lockstep import Choices

CHOICES = "choices"
_NAME = re.compile(r"table-\d+-games-(\d+)-(\d+)\.npz")


def save_choices(folder: Path, number: int, choices: Choices) -> None:
    np.savez_compressed(file := io.BytesIO(), format=1, counts=choices.counts, actions=choices.actions)
    name = f"table-{number:04d}-games-{choices.games.start}-{choices.games.stop - 1}.npz"
    write_atomically(folder / CHOICES / name, file.getvalue())


def _read(path: Path, games: range) -> Choices:
    try:
        with np.load(io.BytesIO(when_free(path.read_bytes)), allow_pickle=False) as file:
            check_format(int(file["format"]), path)
            choices = Choices(games, file["counts"].astype(np.int64), file["actions"].astype(np.uint8))
        if choices.counts.shape != (len(games),) or choices.actions.shape != (choices.counts.sum(),):
            raise ValueError("its parts do not fit together")
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib and numpy each have errors of their own
        raise InputError(f"{path} is damaged ({error!s:.80}). Restore it from a copy.") from None
    return choices


def stored_choices(folder: Path, number: int, setup: Setup, games: range) -> Choices | None:
    """Those of some games of a run's setup. None if no function took a seat there."""
    if not setup.has_function:
        return None
    named = ((_NAME.fullmatch(path.name), path) for path in (folder / CHOICES).glob(f"table-{number:04d}-*"))
    files = {range(int(match[1]), int(match[2]) + 1): path for match, path in named if match}
    counts, actions, game = [], [], games.start
    while game < games.stop:
        if not (held := [span for span in files if game in span]):
            raise InputError(
                f"{folder / CHOICES} lacks what the function chose in game {game}. Restore it from a copy."
            )
        span = max(held, key=len)
        choices, wanted = _read(files[span], span), range(game, min(span.stop, games.stop))
        counts.append(choices.counts[wanted.start - span.start : wanted.stop - span.start])
        actions.append(choices.of(wanted))
        game = wanted.stop
    return Choices(games, np.concatenate(counts), np.concatenate(actions))
