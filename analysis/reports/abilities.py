"""The abilities that a variant adds: their table, and whether its players can judge them."""

import re
from collections.abc import Collection, Iterable, Iterator

import pandas as pd

from lfsim.analysis.reports.contents import Caveat, Contents, Exhibit
from lfsim.analysis.reports.phrases import called, first_few
from lfsim.simcore.messages import Argument, Call, Message, listed
from lfsim.simcore.rulebook.abilities import REPEAT_ANY, clauses_of, tags_of
from lfsim.simcore.rulebook.components import KINDS
from lfsim.simcore.rulebook.keys import SEAT_EXCEPTIONS
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.simcore.terms import ELEMENT_NAMES
from lfsim.strategies.loading.player import Player
from lfsim.strategies.training_range import stored_weights

# Each set of rules that was played, with the size of its table.
Played = Collection[tuple[Rules, int]]
_READS_ABILITIES = re.compile(r"\.(card|tree|spirit)_ability\(")


def _added(rules: Rules, players: int) -> Iterator[tuple[str, str, str, str]]:
    """Each ability that the standard game lacks: its owner's kind and name, the owner's tags, and the ability."""
    rules = rules.at(players)
    usual = standard_rules().abilities()
    for kind in KINDS:
        for row in getattr(rules, kind):
            if row.ability not in ("", usual.get(f"{kind}.{row.name}.ability")):
                yield kind, called(kind, row.name), row.tags, row.ability
    spirits = {f"seat {seat}'s spirit": rules.of_seat("ability", seat) for seat in range(1, players + 1)}
    for owner, ability in (spirits | {"every spirit": rules.ability}).items():
        if ability:
            yield "spirits", owner, "", ability


def _tags_told(played: Played) -> str:
    tagged: dict[str, dict[str, None]] = {}
    for rules, players in played:
        for row in (row for kind in KINDS for row in getattr(rules.at(players), kind)):
            for tag in tags_of(row.tags):
                tagged.setdefault(tag, {})[row.name] = None
    return " ".join(f"The tag {tag} is on {listed(names)}." for tag, names in tagged.items())


def abilities(played: Played) -> Contents:
    rows = dict.fromkeys(row[1:] for game in played for row in _added(*game))
    if not rows:
        return Contents()
    table = pd.DataFrame(list(rows), columns=["owner", "tags", "ability"])
    exhibit = Exhibit("abilities", "Abilities", "The abilities in play", table.copy, is_printed=True, is_open=True)
    exhibit.note = _tags_told(played)
    return Contents(exhibits=[exhibit], summary={"abilities": table.to_dict("records")})


def _is_plain(kind: str, ability: str) -> bool:
    """Every player values these, as it does the printed yields and the printed tree that repeats an action."""
    known = (*ELEMENT_NAMES, REPEAT_ANY) if kind == "trees" else ELEMENT_NAMES
    return all(clause.is_fixed and clause.effect in known for clause in clauses_of(ability))


def hard_to_judge(played: Played) -> dict[str, str]:
    """The owners of abilities that are not plain, each with its kind."""
    return {owner: kind for game in played for kind, owner, _, ability in _added(*game) if not _is_plain(kind, ability)}


def _can_judge(player: Player) -> bool:
    """A report runs no user's code, so it can tell only whether that reads abilities at all."""
    if (stored := stored_weights(player)) and stored[0].about.get("abilities"):
        return True
    return bool(_READS_ABILITIES.search(player.source)) if player.source else player.name == "search"


def _what_to_run(commands: Collection[str], players: int) -> str:
    if not commands:
        return Message(" With ", Argument("by", "search"), ", each choice is played out.")
    for command in ("cards", "sweep", "balance", "run", "tournament"):
        if command in commands:
            call = (
                Call("run", ("search",) * players) if command in ("run", "tournament") else Call(command, ("search",))
            )
            return Message(" search plays each choice out, so check with ", call, " under the same rules.")
    return ""


def blind_players(played: Played, players: Iterable[Player], commands: Collection[str]) -> Iterator[Caveat]:
    owners = hard_to_judge(played)
    blind = {
        player.label: player.name == "master" and not player.source for player in players if not _can_judge(player)
    }
    # A training from nothing sees abilities, and one that goes on from a player sees what that does.
    if "train" in commands and blind:
        blind["the trained player"] = False
    if not owners or not blind:
        return
    abilities_of = "the abilities of" if len(owners) > 1 else "the ability of"
    told = [f"{listed(blind)} cannot judge {abilities_of} {first_few(list(owners))}."]
    if any(blind.values()):
        told.append("master sees only what an ability brings within a round or so.")
    has_cards = any(kind in KINDS for kind in owners.values())
    if has_cards:
        told.append("Such a card or tree is taken with no regard to its ability, so it mostly looks weaker than it is.")
    if "spirits" in owners.values():
        told.append("A spirit's ability is used when it comes, but is not planned for.")
    headline = "These players cannot judge abilities, so a card that has one may be worth more than it seems here."
    text = " ".join(told) + _what_to_run(commands, max(size for _, size in played))
    yield Caveat(text, headline=headline if has_cards and "cards" in commands else "")


def unlike_seats(played: Played) -> Iterator[Caveat]:
    rules_by_seat = [rule for rule in SEAT_EXCEPTIONS if rule != "victory_tiles"]
    for rules, players in played:
        seats = {tuple(rules.at(players).of_seat(rule, seat + 1) for rule in rules_by_seat) for seat in range(players)}
        if len(seats) > 1:
            told = "The spirits differ in abilities, goals or bust limits, so a seat's wins are also its spirit's."
            yield Caveat(f"{told} Move them to other seats to tell the two apart.", is_note=True)
