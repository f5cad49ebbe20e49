"""The report of `audit`: an answer to each question, with the worst problem first."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from lfsim.analysis.designing.audit import choices, fairness, tension
from lfsim.analysis.designing.audit.checks import PROBLEM, UNCLEAR, Answer, Check, problems_among
from lfsim.analysis.designing.audit.games import AuditGames
from lfsim.analysis.designing.audit.playtest_files import Playtest
from lfsim.analysis.designing.audit.playtests import playtests_report
from lfsim.analysis.reports.contents import NO_LEAD, Contents, Exhibit, Verdict
from lfsim.analysis.reports.phrases import number, percent, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.simcore.messages import Argument, Message

_QUESTIONS: Sequence[Callable[[AuditGames], Answer]] = (
    fairness.seats,
    fairness.routes,
    fairness.skill,
    tension.length,
    tension.kingmaking,
    choices.opening,
    choices.usage,
)
_SAID = {PROBLEM: "Problem", UNCLEAR: "Too close to call"}


def answers_of(games: AuditGames) -> list[Answer]:
    return sorted((question(games) for question in _QUESTIONS), key=lambda answer: answer.rank)


def figure_text(check: Check) -> str:
    worded: dict[str, Callable[[Estimate], str]] = {"%": percent, "points": points}
    return worded.get(check.unit, number)(check.found)


def _problem_table(problems: list[Check]) -> pd.DataFrame:
    rows = [(check.question, check.subject, check.text, figure_text(check)) for check in problems]
    return pd.DataFrame(rows, columns=["question", "subject", "what is wrong", "figure"])


def _verdict(answers: list[Answer], problems: list[Check]) -> str:
    bad, unclear = (sum(answer.verdict == verdict for answer in answers) for verdict in (PROBLEM, UNCLEAR))
    if problems:
        return (
            f"The audit finds a problem in {bad} of its {len(answers)} questions. The worst is this. {problems[0].text}"
        )
    if not unclear:
        return f"The audit finds no problem in any of its {len(answers)} questions."
    told = f"The audit finds no clear problem, but {unclear} of its {len(answers)} answers are too close to call. "
    return Message(told, "More ", Argument("games"), " may settle them.")


def audit_report(run: Run) -> Contents:
    if not run.is_complete:
        return Contents()
    games = AuditGames.of(run)
    answers = answers_of(games)
    checks = sorted((check for answer in answers for check in answer.checks), key=lambda check: check.rank)
    problems = problems_among(checks)
    contents = Contents(
        [_verdict(answers, problems)], title=f"An audit of {run.manifest.rules.summary()}", lead=NO_LEAD
    )
    for answer in answers:
        verdict = Verdict(
            _SAID.get(answer.verdict, "Fine"), answer.text, f"The limit: {answer.limit[0].lower()}{answer.limit[1:]}"
        )
        contents.findings.append(f"{answer.asked} {verdict.word}. {answer.text}")
        contents.verdicts[answer.asked] = verdict
        contents.exhibits += [replace(exhibit, section=answer.asked) for exhibit in answer.exhibits]
    contents.summary = {
        "problems": [check.row() for check in problems],
        "answers": [
            {"asked": answer.asked, "verdict": answer.verdict, "text": answer.text, "limit": answer.limit}
            for answer in answers
        ],
    }
    if rows := run.manifest.result.get("playtests"):
        contents.extend(playtests_report([Playtest(**row) for row in rows], games))
    every = pd.DataFrame(check.row() for check in checks)
    section = "Every problem"
    contents.exhibits += [
        Exhibit("problems", section, "The worst first", lambda: _problem_table(problems), is_open=True),
        Exhibit(
            "checks", section, "Every figure that was checked", every.copy, make_shown=lambda _: _check_table(checks)
        ),
    ]
    return contents


def _check_table(checks: list[Check]) -> pd.DataFrame:
    rows = [(check.figure, figure_text(check), check.found.games, check.verdict) for check in checks]
    return pd.DataFrame(rows, columns=["figure", "found", "games", "verdict"])
