"""An audit's questions about what the judge chooses: its opening, and whatever it never or always takes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.designing.audit.checks import PROBLEM, Answer, Check, problems_among, worst_of_each
from lfsim.analysis.designing.audit.fairness import among
from lfsim.analysis.designing.audit.games import AuditGames, counts_in, noted, share_in, trial_size
from lfsim.analysis.reports.chart_kinds import Bars, Gaps
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Exhibit
from lfsim.analysis.reports.phrases import MOST_TOLD, bare_points, first_few, in_points, percentage, sentence
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.messages import listed
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.rulebook.board import NO_BONUS_NAME, START_CELL_NAME
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ACTION_NAMES, CELL_NAMES
from lfsim.strategies.forbidding import AWAY_FROM, FIRST

USUAL, OPENING_COST = 0.9, 0.02
DEAD, MUST, CELL_WORTH = 0.02, 0.95, 0.08
# A card that fewer games than this ever let a seat pay for is as good as missing from the box.
_HARDLY_AFFORDED = 0.002
_UNPAYABLE = 5  # the weight of such a problem
_MOST_CHARTED = 12
_CELLS_TOLD = f"A cell is named by its column, a to e, and its row, 1 to 3. The starting tree is on {START_CELL_NAME}."


@dataclass(frozen=True)
class Opening:
    """The commonest way to make one of a game's first choices."""

    subject: str
    told: str  # such as "its first tree goes on b2"
    share: Estimate

    @property
    def ban(self) -> str:
        return f"{FIRST} {self.subject}"


def bonus_cells(rules: Rules) -> list[str]:
    return [cell for cell, bonus in zip(CELL_NAMES, rules.forest.bonuses, strict=True) if bonus != NO_BONUS_NAME]


def _firsts(section: str, sample: Sample) -> tuple[Counter[int], int]:
    """The seats that made each first choice, and all that made any."""
    counts, found = noted(sample, section), Counter[int]()
    for (key,), seats in counts.items():
        found.update(dict.fromkeys(bits_of(key) if section == "first_actions" else [key - 1] * (key > 0), seats))
    return found, sum(seats for (key,), seats in counts.items() if key)


def usual_openings(sample: Sample) -> Iterator[Opening]:
    rules = sample.setup.rules
    kinds = {
        "first_actions": (ACTION_NAMES, "a seat's first turn includes the {} action"),
        "first_card": ([card.name for card in rules.animals], "a seat's first card is the {}"),
        "first_tree": ([tree.name for tree in rules.trees], "a seat's first tree is the {}"),
        "first_cell": (CELL_NAMES, "a seat's first tree goes on {}"),
    }
    for section, (names, told) in kinds.items():
        for usual, _ in _firsts(section, sample)[0].most_common(1):

            def count(some: Sample, section: str = section, usual: int = usual) -> tuple[int, int]:
                found, seats = _firsts(section, some)
                return found[usual], seats

            yield Opening(names[usual], told.format(names[usual]), share_in(sample, count))


def _opening_check(opening: Opening, cost: Estimate, where: str) -> Check:
    """It takes both to be a problem, so the figure is the one that is further within its limit."""
    text = f"{where}, {opening.told} {percentage(opening.share.value)} of the time. "
    if cost.excludes(0):
        text += (
            f"A seat that may not do so {'loses' if cost.value > 0 else 'gains'} {in_points(cost.value)} of win rate."
        )
    else:
        text += "A seat that may not do so loses nothing that these games can show."
    check = partial(Check, "opening", opening.subject, text=text, weight=1.5)
    usual = check(f"{where}: how often {opening.told}", opening.share, 0, USUAL, 0.1)
    dear = check(f"{where}: the cost of forbidding {opening.ban}", cost, -1, OPENING_COST, 0.05, unit="points")
    return dear if usual.verdict == PROBLEM else max(usual, dear, key=lambda each: each.rank)


def opening(games: AuditGames) -> Answer:
    sample = games.judged(size := trial_size(games.sizes))
    tried = [(each, games.gains[each.ban] * -1) for each in usual_openings(sample) if each.ban in games.gains]
    checks = [_opening_check(*pair, among(size, games.judge)) for pair in tried]
    limit = f"No first choice may be made over {USUAL:.0%} of the time, "
    limit += f"if forbidding it costs over {in_points(OPENING_COST)}. {_CELLS_TOLD}"
    if not tried:
        return Answer("Is there only one opening?", [], "No seat made a choice in these games.", limit, [])
    table = pd.DataFrame(
        {
            "group": "",
            "opening": sentence(each.told.removeprefix("a seat's ")),
            **each.share.columns("share"),
            **cost.beside("difference"),
        }
        for each, cost in tried
    )
    commonest = checks[table["share"].argmax()]
    text = " ".join(check.text for check in problems_among(checks)[:MOST_TOLD]) or commonest.text
    turns = sorted(noted(sample, "first_actions").items(), key=lambda item: -item[1])
    (actions,), seats = turns[0]
    usual_turn = listed(ACTION_NAMES[action] for action in bits_of(actions)) or "to do nothing"
    text += f" The commonest first turn is {usual_turn}, at {percentage(seats / sum(count for _, count in turns))}."

    def charts(rows: pd.DataFrame) -> Iterator[Chart]:
        yield Bars("share", "opening", "Share of seats").chart(
            "opening", f"The usual opening, with {size} players", rows
        )
        yield Gaps("opening", "Win rate lost, in percentage points").chart(
            "opening_costs", "What it costs one seat to do otherwise", rows
        )

    return Answer(
        "Is there only one opening?", checks, text, limit, [Exhibit("opening", "", "The opening", table.copy, charts)]
    )


@dataclass(frozen=True)
class _Use:
    kind: str
    subject: str
    told: str  # with a place for the share
    share: Estimate
    weight: float = 1.0
    may_be_always: bool = False


def _ratio(part: str, whole: str, number: int, sample: Sample) -> tuple[float, float]:
    """Of two sections. Without a second, it is out of all the seats."""
    out_of = counts_in(sample, whole).get((number,), 0) if whole else sample.tally.games * sample.setup.players
    return counts_in(sample, part).get((number,), 0), out_of


def _uses(sample: Sample) -> Iterator[_Use]:
    rules = sample.setup.rules.at(sample.setup.players)

    def share(part: str, number: int, whole: str = "") -> Estimate:
        return share_in(sample, partial(_ratio, part, whole, number))

    for number, card in enumerate(rules.animals):
        offered, chances = (counts_in(sample, name).get((number,), 0) for name in ("offered", "attract_could"))
        if card.level not in MARKET_LEVELS or not offered:
            continue
        taken = share("attracted", number, "offered")
        told = f"the {card.name} is taken in {{}} of the games in which it is on sale"
        if chances <= _HARDLY_AFFORDED * offered:
            yield _Use(
                "animal",
                card.name,
                f"hardly anybody can pay {card.cost} for the {card.name}, which is taken in {{}} of games",
                taken,
                _UNPAYABLE,
            )
        elif taken.value < 0.5:
            yield _Use("animal", card.name, told, taken)
        else:
            told = f"the {card.name} is taken in {{}} of the turns in which a seat can pay for it"
            yield _Use("animal", card.name, told, share("attract_did", number, "attract_could"))
    for number, tree in enumerate(rules.trees):
        if tree.stock(sample.setup.players):
            is_too_dear = counts_in(sample, "plant_could").get((number,), 0) <= _HARDLY_AFFORDED * sample.tally.games
            yield _Use(
                "tree",
                tree.name,
                f"{{}} of seats plant the {tree.name} tree",
                share("audit_trees", number),
                _UNPAYABLE if is_too_dear else 1,
            )
    for number, cell in enumerate(CELL_NAMES):
        if cell != START_CELL_NAME:
            weight = 1 if cell in bonus_cells(rules) else 0.25
            yield _Use("cell", cell, f"{{}} of seats plant on {cell}", share("audit_cells", number), weight, weight < 1)
    for number, bonus in enumerate(rules.rocks):
        yield _Use(
            "rock",
            f"rock {number}",
            f"{{}} of seats land on rock {number} ({bonus})",
            share("audit_rocks", number),
            0.5,
        )
    for number, action in enumerate(ACTION_NAMES):
        is_ever_open = noted(sample, "open").get((number,))
        told = f"the {action} action is taken in {{}} of the turns in which it is open"
        if not is_ever_open:
            yield _Use(
                "action",
                action,
                f"the {action} action is open in {{}} of turns",
                share("audit_open", number),
                _UNPAYABLE,
            )
        else:
            yield _Use("action", action, told, share("audit_taken", number, "audit_open"), 1.5)


def _cell_checks(games: AuditGames, rules: Rules, where: str) -> Iterator[Check]:
    """A trial finds a cell that is too good even if the players have not yet learned to want it."""
    for cell in bonus_cells(rules):
        trials = {cell: ("may not plant on", "loses", -1), f"{AWAY_FROM} {cell}": ("heads straight for", "gains", 1)}
        for ban, (does, verb, sign) in trials.items():
            if gain := games.gains.get(ban):
                found = gain * sign
                text = f"{where}, a seat that {does} the bonus cell {cell} ({rules.value_of(f'forest.{cell}')}) "
                text += f"{verb} {in_points(found.value)} of win rate."
                figure = f"{where}: what a seat {verb} if it {does} {cell}"
                yield Check("usage", cell, figure, found, -1, CELL_WORTH, 0.04, text, 3, "points")


def _use_check(use: _Use, where: str) -> Check:
    text = f"{where}, {use.told.format(percentage(use.share.value))}."
    most = 1 if use.may_be_always else MUST
    return Check(
        "usage",
        use.subject,
        f"{where}: use of the {use.kind} {use.subject.removeprefix('rock ')}",
        use.share,
        DEAD,
        most,
        0.05,
        text,
        use.weight,
    )


def _named_by_kind(uses: Sequence[_Use]) -> str:
    kinds = {use.kind: [each.subject.removeprefix("rock ") for each in uses if each.kind == use.kind] for use in uses}
    return "; ".join(f"the {kind}{'s' * (len(names) > 1)} {first_few(names, 6)}" for kind, names in kinds.items())


def _usage_text(uses: Sequence[_Use], checks: Sequence[Check]) -> str:
    if not (problems := problems_among(checks)):
        return f"Nothing is clearly dead or a must. The nearest is this. {worst_of_each(checks)[0].text}"
    at_fault = [use for use, check in zip(uses, checks, strict=False) if check.verdict == PROBLEM]
    told = [problems[0].text]
    for verb, some in (
        ("never", [use for use in at_fault if use.share.value < 0.5]),
        ("always", [use for use in at_fault if use.share.value >= 0.5]),
    ):
        if [use for use in some if use.subject != problems[0].subject]:
            told.append(f"These are almost {verb} taken: {_named_by_kind(some)}.")
    return " ".join(told)


def usage(games: AuditGames) -> Answer:
    sample = games.judged(size := trial_size(games.sizes))
    where, rules = among(size, games.judge), sample.setup.rules.at(size)
    uses = list(_uses(sample))
    checks = [*(_use_check(use, where) for use in uses), *_cell_checks(games, rules, where)]
    rows: list[dict[str, Any]] = [
        {"group": f"{use.kind}s", "name": use.subject, **use.share.columns("share"), "verdict": check.verdict}
        | {"meaning": sentence(use.told.format(percentage(use.share.value)))}
        for use, check in sorted(zip(uses, checks, strict=False), key=lambda pair: pair[1].rank)
    ]

    def charts(table: pd.DataFrame) -> Iterator[Chart]:
        shown = table.head(_MOST_CHARTED).sort_values("group", kind="stable")
        yield Bars("share", "name", "How often it is taken").chart(
            "usage", f"What is nearest to dead or a must, with {size} players", shown
        )

    exhibits = [Exhibit("usage", "", "How often each thing is taken", pd.DataFrame(rows).copy, charts)]
    corners = [
        {"trial": f"{told} {cell} ({rules.value_of(f'forest.{cell}')})", **games.gains[ban].columns("difference")}
        for cell in bonus_cells(rules)
        for told, ban in (("never on", cell), ("heads for", f"{AWAY_FROM} {cell}"))
        if ban in games.gains
    ]
    if corners:
        gaps = Gaps("trial", "Change in win rate, in percentage points")
        title = "What one seat gains by shunning a bonus cell, or by heading for it"
        cells = Exhibit(
            "bonus_cells", "", "The bonus cells", pd.DataFrame(corners).copy, forms={"difference": bare_points}
        )
        exhibits.append(replace(cells, make_charts=lambda table: [gaps.chart("bonus_cells", title, table)]))
    limit = f"Every animal, tree, cell, rock and action must be taken {DEAD:.0%} to {MUST:.0%} of the time. "
    limit += "A cell without a bonus may be taken always. "
    limit += f"No bonus cell may be worth more than {in_points(CELL_WORTH)} of win rate to one seat. "
    limit += f"That seat has not learned to do without the cell, so its loss may be overstated. {_CELLS_TOLD}"
    return Answer("Is anything dead, or a must?", checks, _usage_text(uses, checks), limit, exhibits)
