"""Audits of two or more sets of rules as before and after: which problems go, which stay, and which are new."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from lfsim.analysis.designing.audit.checks import FINE, PROBLEM, Answer, Check, worst_of_each
from lfsim.analysis.designing.audit.findings import answers_of, figure_text
from lfsim.analysis.designing.audit.games import AuditGames
from lfsim.analysis.designing.before_after import before_and_after
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.phrases import MOST_TOLD
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.messages import counted, listed

_OUTCOMES = _NEW, _GONE, _SMALLER, _UNCLEAR, _STAYS = "new", "gone", "smaller", "no longer clear", "stays"
_LEADS = dict(zip(_OUTCOMES, ("New", "Gone", "Smaller", "No longer clear", "Still there"), strict=True))
_SECTION = "The audits"


@dataclass(frozen=True)
class _Change:
    outcome: str
    before: Check | None
    after: Check | None

    @property
    def shown(self) -> Check:
        """The check that is, or was, a problem."""
        found = self.after if self.outcome in (_NEW, _STAYS) else self.before
        assert found
        return found


def _changes(before: Sequence[Answer], after: Sequence[Answer]) -> Iterator[_Change]:
    """A problem is new, gone or smaller only if its figure has moved by more than chance."""
    were, are = ([check for answer in side for check in answer.checks] for side in (before, after))
    old, new = ({(check.question, check.subject): check for check in worst_of_each(side)} for side in (were, are))
    old_figures, new_figures = ({check.figure: check for check in side} for side in (were, are))
    for key, check in new.items():
        if check.verdict == PROBLEM:
            was = old_figures.get(check.figure)
            has_moved = not was or (check.found - was.found).excludes(0)
            yield _Change(_NEW if has_moved and (key not in old or old[key].verdict != PROBLEM) else _STAYS, was, check)
    for key, check in old.items():
        if check.verdict == PROBLEM and (key not in new or new[key].verdict != PROBLEM):
            now = new_figures.get(check.figure)
            has_moved = not now or (now.found - check.found).excludes(0)
            is_fine = key not in new or new[key].verdict == FINE
            yield _Change(_UNCLEAR if not has_moved else _GONE if is_fine else _SMALLER, check, now)


def _findings(name: str, changes: Sequence[_Change]) -> Iterator[str]:
    of = {outcome: [each for each in changes if each.outcome == outcome] for outcome in _OUTCOMES}
    many = {outcome: counted(len(found), "problem") if found else "no problem" for outcome, found in of.items()}
    gains = [f"{verb} {many[outcome]}" for verb, outcome in (("removes", _GONE), ("shrinks", _SMALLER)) if of[outcome]]
    effects = [*(gains or ["removes no problem"]), f"brings {many[_NEW]}", f"leaves {many[_STAYS]} standing"]
    told = f"“{name}” {listed(effects)}."
    if unclear := len(of[_UNCLEAR]):
        told += f" {counted(unclear, 'more problem')} {'is' if unclear == 1 else 'are'} now too close to call."
    yield told
    for outcome, lead in _LEADS.items():
        if of[outcome]:
            texts = [(each.after or each.shown).text for each in of[outcome][:MOST_TOLD]]
            more = f" The table has {len(of[outcome]) - MOST_TOLD} more." if len(of[outcome]) > MOST_TOLD else ""
            yield f"{lead} with “{name}”: {' '.join(texts)}{more}"


def _table(name: str, changes: Sequence[_Change]) -> pd.DataFrame:
    rows = [
        (
            name,
            each.shown.subject,
            each.shown.figure,
            *(figure_text(side) if side else "" for side in (each.before, each.after)),
            each.outcome,
        )
        for each in sorted(changes, key=lambda each: _OUTCOMES.index(each.outcome))
    ]
    return pd.DataFrame(rows, columns=["variant", "subject", "figure", "before", "after", "problem"])


def audits_compared(named: Sequence[tuple[Run, str]]) -> Contents:
    """The first is the game as it was. Each has a name of its own."""
    games = {name: AuditGames.of(run) for run, name in named}
    answers = {name: answers_of(own) for name, own in games.items()}
    (baseline, before), *others = answers.items()
    changes = {name: list(_changes(before, after)) for name, after in others}
    verdicts = pd.DataFrame({name: {answer.asked: answer.verdict for answer in own} for name, own in answers.items()})
    problems = pd.concat([_table(name, own) for name, own in changes.items()], ignore_index=True)
    shown = {"is_printed": True, "is_open": True}
    contents = Contents(
        [finding for name, own in changes.items() for finding in _findings(name, own)],
        [
            Exhibit("verdicts", _SECTION, "The verdicts", verdicts.rename_axis("question").reset_index, **shown),  # type: ignore[arg-type]
            Exhibit("problems", _SECTION, "The problems", problems.copy, **shown),  # type: ignore[arg-type]
        ],
        {"problem_changes": problems.to_dict("records")},
        title=f"Audits of {listed(f'“{name}”' for name in changes)} against “{baseline}”",
    )
    if len(others) == 1:
        contents.exhibits[1].make_shown = lambda table: table.drop(columns="variant")
    judged = {name: [own.groups(size)[-1] for size in own.sizes] for name, own in games.items()}
    shares = before_and_after(judged)
    shares.exhibits = [replace(exhibit, is_printed=False) for exhibit in shares.exhibits]
    contents.extend(shares)
    return contents
