"""`tournament`: every line-up that some strategies can form, each played equally often."""

from itertools import combinations_with_replacement

from lfsim.analysis.arguments import sizes_of
from lfsim.analysis.experiment import Experiment, Plan
from lfsim.analysis.measuring.tournament.arguments import TournamentArguments
from lfsim.analysis.reports.phrases import each_of_these
from lfsim.analysis.runs.setups import Setup
from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player

MAX_ENTRANTS = 12


class Tournament(Experiment, TournamentArguments):
    seats_functions = True

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        entrants = list(dict.fromkeys(lineup))
        sizes = sizes_of(self.players)
        if not 2 <= len(entrants) <= MAX_ENTRANTS:
            raise InputError(f"A tournament takes 2 to {MAX_ENTRANTS} different strategies, not {len(entrants)}.")
        setups = []
        for size in sizes:
            rules.check_players(size)
            for seated in combinations_with_replacement(entrants, size):
                label = " + ".join(player.label for player in seated)
                # Series go by name, so that two tournaments with one seed share only the games of equal line-ups.
                setups.append(Setup(label, rules, seated, f"tournament/{label}"))
        words = f"{self.games * len(setups):,} games: {self.games:,} at {each_of_these(len(setups), 'line-up')}"
        return Plan(words, entrants, setups, {"players": sizes})
