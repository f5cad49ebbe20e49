"""The ladder of skill: the headlines from random play to `master`, and how far `expert` is from the last word."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import lfsim
from lfsim import Estimate
from study.headlines import SPECIALISTS, Case, headlines, seated_at
from study.lab import SIZES, Lab, style_of

EXPERT = "expert"
FURTHER = "expert, trained on"
BEST_REPLY = "best reply"
MASTER = "master:budget=32"
MASTER_GAMES = 1440
_GAMES = 9600
_EXPERT_GAMES = 36_000
_HEURISTIC_GAMES = 24_000


@dataclass(frozen=True)
class Rung:
    name: str
    player: str | Path | dict[int, Path]  # or one for each size of table
    games: int = _GAMES
    training: int = 0  # its seed; the shipped weights have 1
    thousands: int = 0  # of games learned from


def _stored(weights: Path) -> list[Rung]:
    found = (re.fullmatch(r"seed-(\d+)-(\d+)k\.npz", file.name) for file in weights.glob("*.npz"))
    stages = sorted((int(match[1]), int(match[2]), match[0]) for match in found if match)
    return [
        Rung(f"training {seed}, {thousands:,}k games", weights / file, training=seed, thousands=thousands)
        for seed, thousands, file in stages
    ]


class Ladder:
    """Who stands on it, from the weights that are there."""

    def __init__(self, lab: Lab, weights: Path) -> None:
        stored = _stored(weights)
        own = [rung for rung in stored if rung.training == 1]
        like_expert = (rung for rung in reversed(own) if style_of(seated_at(rung.player, 2)) == lab.expert_style)
        shipped = next(like_expert, None)
        self.expert = Rung(EXPERT, EXPERT, _EXPERT_GAMES, 1, shipped.thousands if shipped else 0)
        self.stages = [rung for rung in own if not shipped or rung.thousands < shipped.thousands]
        if lab.is_quick:
            del self.stages[:-1]
        # Of each other training, only its last stage.
        self.others = list({rung.training: rung for rung in stored if rung.training != 1}.values())
        self.best_reply = file if (file := weights / "best-reply.npz").exists() else None
        further = {players: weights / f"further-{players}p.npz" for players in SIZES}
        self.further = [Rung(FURTHER, further)] if all(map(Path.exists, further.values())) else []
        heuristics = [Rung(name, name, _HEURISTIC_GAMES) for name in ("random", SPECIALISTS, "adaptive")]
        self.climb = [*heuristics, *self.stages, self.expert, *self.further, Rung("master", MASTER, MASTER_GAMES)]

    @property
    def files(self) -> list[Path]:
        players = [seated_at(rung.player, size) for rung in (*self.climb, *self.others) for size in SIZES]
        return [player for player in dict.fromkeys([*players, self.best_reply]) if isinstance(player, Path)]

    def peer_of(self, other: Rung) -> Rung:
        """The stage of the shipped training that is nearest in length to another training."""
        return min([self.expert, *self.stages], key=lambda rung: abs(rung.thousands - other.thousands))

    def headlines(self, lab: Lab) -> pd.DataFrame:
        tables = [headlines(lab, rung.name, rung.player, rung.games) for rung in (*self.climb, *self.others)]
        return pd.concat(tables, ignore_index=True)

    def strengths(self, lab: Lab) -> pd.DataFrame:
        """Each one's win rate against `expert`, heads-up."""
        rungs = [rung for rung in (*self.climb, *self.others) if rung.name not in (EXPERT, SPECIALISTS)]
        rungs += [Rung(BEST_REPLY, self.best_reply, _HEURISTIC_GAMES)] if self.best_reply else []
        rows = []
        for rung in rungs:
            games = 2 * rung.games if rung.player == MASTER else min(rung.games, _GAMES)
            run = lab.play(lfsim.run, [seated_at(rung.player, 2), EXPERT], games)
            rows.append({"who": rung.name} | Estimate.of(run.summary["by_strategy"][0], "win_rate").columns("win_rate"))
        return pd.DataFrame(rows)

    def spread(self, table: pd.DataFrame) -> pd.DataFrame:
        """For each headline share, the gaps between players that differ in training alone."""
        pairs = [("last stage", EXPERT, rung.name) for rung in self.stages[-1:]]
        pairs += [("further", rung.name, EXPERT) for rung in self.further]
        pairs += [(f"training {rung.training}", rung.name, self.peer_of(rung).name) for rung in self.others]
        rows = []
        for gap, first, second in (*pairs, ("master", "master", EXPERT)):
            for players in SIZES:
                case, other = Case(table, first, players), Case(table, second, players)
                rows += [
                    {"gap": gap, "of": first, "less": second, "players": players, "measure": measure}
                    | (share - other.shares[measure]).columns("difference")
                    for measure, share in case.shares.items()
                ]
        return pd.DataFrame(rows)
