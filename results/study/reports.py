"""What the study takes from lfsim's own commands: the audit, the new prices, and advice on the guide's positions."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import lfsim
from study.lab import HERE, Lab
from study.shares import PRICES
from study.tables import Tables

POSITIONS = HERE / "positions"
_AUDIT_GAMES, _ADVICE_GAMES = 16_000, 4000


def audited(name: str) -> Callable[[Lab, Tables], pd.DataFrame]:
    def audit(judges: list[str], **options: Any) -> lfsim.Results:
        return lfsim.audit(*judges, **options)

    def measure(lab: Lab, _: Tables) -> pd.DataFrame:
        results = lab.play(audit, ["panel"], _AUDIT_GAMES, players=list(lab.sizes))
        lab.reports["audit.html"] = results
        return results.table(name).drop(columns=["text", "meaning"], errors="ignore")

    return measure


def repriced(file: str) -> Callable[[Lab, Tables], pd.DataFrame]:
    """As `lfsim cards --reprice` measured it. That trains its players, so another processor would not repeat it."""
    return lambda *_: pd.read_csv(PRICES.with_name(file))


def spread(tables: Tables, side: str) -> float:
    """Of the animals' use, `before` or `after` the repricing."""
    return float(tables["prices"][f"taken_{side}"].std(ddof=0))


def audit_figure(tables: Tables, figure: str) -> lfsim.Estimate:
    return tables.figure("audit_checks", "value", figure=figure)


def positions(lab: Lab, _: Tables) -> pd.DataFrame:
    """The turns that `advise` rates, the best first."""
    rows = []
    for file in sorted(POSITIONS.glob("*.toml"))[: 1 if lab.is_quick else None]:
        advice = lab.advice(file, _ADVICE_GAMES)
        facts = {"position": file.stem, "bust_chance": advice.get("bust_chance")}
        rows += [facts | turn for turn in advice["turns"]]
    return pd.DataFrame(rows)[["position", "bust_chance", "turn", "standing", "games", "win_rate", "low", "high"]]
