"""Abilities: what the clauses on a seat's spirit, trees and line give it. `rulebook/abilities.py` has their words."""

from typing import Annotated

from lfsim.simcore import limits
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Abilities, Ability, DueBonuses, Game, Seat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import count_bits, scratch
from lfsim.simcore.native.structs import I32, Record, record
from lfsim.simcore.native.vectors import add
from lfsim.simcore.rulebook.abilities import COUNTS, EFFECTS
from lfsim.simcore.terms import FIRE, FLOWER, FRAGMENT, LONELINESS, OUT_OF_FRAGMENTS, SOLITARY, TREES, VARANS

# An element's effect has the element's number. Repeats and bonuses each follow the order of the actions.
_EFFECTS = len(EFFECTS)
_REPEAT = EFFECTS.index("repeat attract")
_REPEAT_ANY = EFFECTS.index("repeat any")
_FIREPROOF = EFFECTS.index("fireproof")
_FRAGMENTS = EFFECTS.index("fragment")
_ACTIONS = EFFECTS.index("action")
_BONUS = EFFECTS.index("bonus attract")

_CARDS, _SOLITARY, _GREGARIOUS, _TREES, _FIRE, _FRAGMENTS_HELD, _VARANS, _ROUND, _BEHIND = range(len(COUNTS))
# In place of a count, for a clause with no `per` or no `if`. Tags are numbered after it.
NO_COUNT = 31
FIRST_TAG = 32


@record
class Gains(Record):
    amounts: Annotated[list[I32], _EFFECTS]  # by effect
    bonuses: DueBonuses
    can_change: bool


new_gains = scratch(Gains)


@kernel
def has_abilities(game: Game) -> bool:
    """Beyond those that are in the yields, and a tree's `repeat any`."""
    return game.rules.must_recount | game.rules.starts_turns


@kernel
def trees_planted(seat: Seat) -> int:
    return count_bits(seat.cells) - 1


@kernel
def _tagged(game: Game, who: int, tag: int) -> int:
    seat = game.seats[who]
    tagged = 0
    for at in range(seat.line_size):
        tagged += game.rules.card_tags[game.piles[who].line[at]] >> tag & 1
    if seat.kinds & game.rules.tagged_trees:
        for at in range(trees_planted(seat)):
            tagged += game.rules.tree_tags[game.planted[who][at]] >> tag & 1
    return tagged


@kernel
def count_of(game: Game, who: int, count: int) -> int:
    seat = game.seats[who]
    if count == NO_COUNT:
        return 1
    if count >= FIRST_TAG:
        return _tagged(game, who, count - FIRST_TAG)
    if count == _CARDS:
        return seat.line_size
    if count == _SOLITARY:
        return seat.total[SOLITARY]
    if count == _GREGARIOUS:
        return seat.total[SOLITARY] - seat.ignored_count - seat.total[LONELINESS]
    if count == _TREES:
        return trees_planted(seat)
    if count == _FIRE:
        return seat.fire
    if count == _FRAGMENTS_HELD:
        return seat.fragments
    if count == _VARANS:
        return seat.owned_total[VARANS]
    return game.round if count == _ROUND else game.behind[who]


@kernel
def clear(gains: Gains) -> None:
    for effect in range(_EFFECTS):
        gains.amounts[effect] = 0
    gains.bonuses.count = 0
    gains.can_change = False


@kernel
def _add_bonus(bonuses: DueBonuses, action: int, amount: int) -> None:
    # As on a corner, `fragment+2` is two fragments: one more than the action gives by itself.
    extra = amount - 1 if action == FRAGMENT else amount
    if extra >= 0 and bonuses.count < limits.MAX_BONUSES:
        bonuses.action[bonuses.count] = action
        bonuses.extra[bonuses.count] = min(extra, limits.MAX_COST)
        bonuses.count += 1


@subroutine
def add_gains(game: Game, who: int, ability: Ability, gains: Gains) -> None:
    """The interpreter: each clause whose condition holds gives its amount, once or for each of its count."""
    gains.can_change |= ability.can_change
    for at in range(ability.first, ability.end):
        clause = game.rules.clauses[at]
        if clause.at_least <= count_of(game, who, clause.count) <= clause.at_most:
            amount = clause.amount * count_of(game, who, clause.per)
            if _BONUS <= clause.effect <= _BONUS + FRAGMENT:
                _add_bonus(gains.bonuses, clause.effect - _BONUS, amount)
            else:
                gains.amounts[clause.effect] += amount


@kernel
def gather(game: Game, who: int, abilities: Abilities, gains: Gains) -> None:
    """A spirit's ability works all game, a tree's once it is planted, and an animal's while it is in the line."""
    seat = game.seats[who]
    clear(gains)
    if abilities.of_spirit[who].end:
        add_gains(game, who, abilities.of_spirit[who], gains)
    if seat.kinds & abilities.trees:
        for at in range(trees_planted(seat)):
            if abilities.of_tree[game.planted[who][at]].end:
                add_gains(game, who, abilities.of_tree[game.planted[who][at]], gains)
    for at in range(seat.line_size):
        if abilities.of_card[game.piles[who].line[at]].end:
            add_gains(game, who, abilities.of_card[game.piles[who].line[at]], gains)


@subroutine
def _recount(game: Game, who: int) -> None:
    seat = game.seats[who]
    gains = new_gains()
    gather(game, who, game.rules.lasting, gains)
    seat.total = seat.forest
    for at in range(seat.line_size):
        add(seat.total, game.rules.card_yield[game.piles[who].line[at]])
    seat.total[LONELINESS] -= seat.ignored_count
    for element in range(FLOWER + 1):
        seat.total[element] += max(-limits.MAX_GAIN, min(gains.amounts[element], limits.MAX_GAIN))
    seat.repeats = 0
    for action in range(FRAGMENT + 1):
        seat.repeats |= (gains.amounts[_REPEAT + action] + gains.amounts[_REPEAT_ANY] > 0) << action
    seat.is_fireproof = gains.amounts[_FIREPROOF] > 0
    seat.gains_can_change = gains.can_change


@kernel
def recount(game: Game, who: int) -> None:
    """Work out a seat's totals, repeats and fireproofing afresh."""
    if game.rules.must_recount:
        _recount(game, who)


@kernel
def keep_current(game: Game) -> None:
    """After a change to the mover's line, fire or fragments. Most seats have no ability that it touches."""
    if game.rules.must_recount and game.seats[game.seat].gains_can_change:
        _recount(game, game.seat)


@kernel
def _best_score(seat: Seat) -> int:
    return max(score(seat, TREES), score(seat, FIRE))


@kernel
def note_who_is_behind(game: Game) -> None:
    best = 0
    for who in range(game.players):
        best = max(best, _best_score(game.seats[who]))
    for who in range(game.players):
        game.behind[who] = best - _best_score(game.seats[who])


@kernel
def begin_round(game: Game) -> None:
    if has_abilities(game):
        note_who_is_behind(game)
        for who in range(game.players):
            recount(game, who)


@kernel
def take_fragments(game: Game, wanted: int) -> None:
    """For the seat to move, as far as the stock lasts."""
    taken = min(wanted, game.fragment_stock)
    game.fragment_stock -= taken
    game.seats[game.seat].fragments += taken
    game.ran_out |= (game.fragment_stock == 0) << OUT_OF_FRAGMENTS
    keep_current(game)


@subroutine
def _start_turn(game: Game) -> None:
    """Fragments come first. Bonus actions and further actions are then settled for the whole turn."""
    gains = new_gains()
    gather(game, game.seat, game.rules.at_turn_start, gains)
    if gains.amounts[_FRAGMENTS]:
        take_fragments(game, gains.amounts[_FRAGMENTS])
        if gains.can_change:
            gather(game, game.seat, game.rules.at_turn_start, gains)
    game.due = gains.bonuses
    game.seats[game.seat].actions += min(gains.amounts[_ACTIONS], limits.MAX_EXTRA_ACTIONS)


@kernel
def start_turn(game: Game) -> None:
    if game.rules.starts_turns:
        _start_turn(game)


@kernel
def _rank(due: DueBonuses, at: int) -> int:
    action = -1 if due.action[at] == FRAGMENT else due.action[at]
    return action * (limits.MAX_COST + 1) - due.extra[at]


@kernel
def next_bonus(due: DueBonuses) -> tuple[int, int]:
    """Remove the bonus action that comes next: fragment, attract, extinguish, plant, move, and the largest first."""
    first = 0
    for at in range(1, due.count):
        if _rank(due, at) < _rank(due, first):
            first = at
    action, extra = due.action[first], due.extra[first]
    due.count -= 1
    due.action[first], due.extra[first] = due.action[due.count], due.extra[due.count]
    return action, extra
