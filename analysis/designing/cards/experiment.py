"""`cards`: what each animal and tree should cost, measured by barring it, repricing it and giving it away."""

from collections.abc import Sequence
from dataclasses import replace

from lfsim.analysis.arguments import Named, each_named, list_of
from lfsim.analysis.designing.cards.arguments import CardsArguments
from lfsim.analysis.designing.cards.findings import cards_report
from lfsim.analysis.designing.cards.price_probes import games_to_probe, probe_prices
from lfsim.analysis.designing.cards.repricing import ROUNDS, games_planned, price_choice, reprice
from lfsim.analysis.designing.cards.repricing_findings import repricing_report
from lfsim.analysis.experiment import Experiment, Plan
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key
from lfsim.simcore.messages import Argument, Value, suggestion
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.training_range import weights_played_by


def _on_sale(rules: Rules, only: Sequence[str]) -> list[Handicap]:
    """The market's animals and the trees; or those of them that are named."""
    cards = [Handicap("animals", animal.name) for animal in rules.animals if animal.level in MARKET_LEVELS]
    cards += [Handicap("trees", tree.name) for tree in rules.trees]
    names = [card.name for card in cards]
    for name in (name for name in only if fold_key(name) not in map(fold_key, names)):
        hint = suggestion(name, names)
        raise InputError(Argument("only"), ": no market animal or tree is called ", Value(name), ". ", hint)
    return [card for card in cards if not only or fold_key(card.name) in map(fold_key, only)]


def _barring(rules: Rules, lineup: tuple[Player, ...], cards: Sequence[Handicap]) -> list[Setup]:
    """The first bars the varan, which is never on sale: it is the plain game, seated just as the others are."""
    bars = {"nothing barred": Handicap("animals", rules.varan.name)}.items()
    return [
        Setup(label, rules, lineup, "cards/barred", handicap=replace(card, barred=True), paired=True)
        for label, card in (*bars, *((f"without {card.name}", card) for card in cards))
    ]


def _report(run: Run) -> Contents:
    return repricing_report(run) if run.manifest.settings.get("reprice") else cards_report(run)


class CardValues(Experiment, CardsArguments):
    report = staticmethod(_report)

    def __post_init__(self) -> None:
        super().__post_init__()
        names = [name.strip() for text in list_of(self.only) for name in str(text).split(",") if name.strip()]
        if list_of(self.only) and not names:
            raise InputError(Argument("only"), " names nothing. Write it as wolf,bison, or leave it out.")
        self.settle(only=names)
        if self.reprice and names:
            raise InputError(Argument("reprice", True), " moves all prices together. Leave out ", Argument("only"), ".")

    def warn_of_idle_arguments(self) -> None:
        super().warn_of_idle_arguments()
        if not self.reprice:
            self.warn_if_given(["changes", "trainings"], "without ", Argument("reprice", True))

    @property
    def _has_prices(self) -> bool:
        """A stored run without `only` gave gifts alone, by default to adaptive, and goes on as it began."""
        return (stored := self.stored_settings()) is None or bool({"only", "reprice"} & set(stored))

    def named(self) -> Sequence[Named]:
        return each_named(self.strategies) or ["expert" if self._has_prices else "adaptive"]

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        lineup = lineup * (self.players or 3) if len(lineup) == 1 else lineup
        if self.players not in (None, len(lineup)):
            cause = f", but {len(lineup)} strategies are named."
            raise InputError(Argument("players"), " is ", Value(self.players), cause, " Leave it out.")
        rules.check_players(len(lineup))
        if self.reprice:
            return self._repricing_plan(lineup, rules)
        cards = _on_sale(rules, self.only)
        seated = tuple(lineup)
        setups = [Setup("no gift", rules, seated, "cards", count_usage=True)]
        setups += [Setup(card.name, rules, seated, f"cards/{card.table}/{card.name}", handicap=card) for card in cards]
        words = f"{self.games:,} with each of {len(cards)} cards and trees as a gift"
        settings = {"only": [card.name for card in cards]} if self.only else {}
        probes = 0
        if self._has_prices:
            setups += _barring(rules, seated, cards)
            words += ", as many with it barred, and some at other prices"
            settings.setdefault("only", [])
            probes = games_to_probe(self.games) * len(cards)
        total = self.games * len(setups) + probes
        return Plan(f"up to {total:,} games: {words}", lineup, setups, settings, total)

    def _repricing_plan(self, lineup: list[Player], rules: Rules) -> Plan:
        """More `games` for a run that has begun go to judging its prices. Its search stays as it was."""
        price_choice(rules, self.changes)
        effort = (self.stored_settings() or {}).get("effort", self.games)
        if not (learners := [player for player in set(lineup) if weights_played_by(player)]):
            self.warn_if_given(["trainings"], "here, since no player that learns is named")
        settings = {"reprice": True, "changes": self.changes, "trainings": self.trainings, "effort": effort}
        total = games_planned(effort, learners, self.trainings)
        return Plan(
            f"about {total:,} games, to set prices in {ROUNDS} rounds and judge them", lineup, (), settings, total
        )

    def play(self, session: Session, plan: Plan) -> None:
        if self.reprice:
            setup = Setup("", session.manifest.rules, tuple(plan.lineup), count_usage=True)
            session.conclude(reprice(session, setup, self.changes, plan.settings["effort"], self.trainings))
            return
        session.play(plan.setups)
        plain = session.manifest.setups[0]
        cards = _on_sale(session.manifest.rules, self.only)
        session.conclude({"prices": probe_prices(session, plain, cards, self.games)} if plan.settings else None)
