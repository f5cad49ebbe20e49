"""Where each command is defined. They are named and not imported, so that only the one in use is loaded."""

HOMES = {
    "run": "lfsim.analysis.measuring.run",
    "compare": "lfsim.analysis.measuring.compare.experiment",
    "tournament": "lfsim.analysis.measuring.tournament.experiment",
    "sweep": "lfsim.analysis.designing.sweep.experiment",
    "balance": "lfsim.analysis.designing.balance.experiment",
    "cards": "lfsim.analysis.designing.cards.experiment",
    "train": "lfsim.analysis.training.train.experiment",
    "tune": "lfsim.analysis.training.tune.experiment",
    "report": "lfsim.analysis.reporting",
    "advise": "lfsim.analysis.coaching.advise",
    "review": "lfsim.analysis.coaching.review",
    "show": "lfsim.analysis.coaching.show",
    "replay": "lfsim.analysis.coaching.replay",
}
