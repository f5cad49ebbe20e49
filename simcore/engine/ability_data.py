"""Laying out abilities as the engine reads them."""

from lfsim.simcore import limits
from lfsim.simcore.engine.abilities import FIRST_TAG, NO_COUNT
from lfsim.simcore.engine.state import Ability, RuleData, Totals
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_name
from lfsim.simcore.messages import Value, suggestion
from lfsim.simcore.rulebook.abilities import (
    COUNTS,
    EFFECTS,
    LASTING_EFFECTS,
    REPEAT_ANY,
    TURN_START_EFFECTS,
    Clause,
    clauses_of,
    tags_of,
)
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ELEMENT_NAMES, EVERY_ACTION

_NO_LIMIT = 2**15 - 1
# These change only where every ability is recounted anyway.
_STEADY_COUNTS = {"", "trees", "round", "behind"}


class _Layout:
    def __init__(self, data: RuleData, tags: list[str]) -> None:
        self.data = data
        self.counts = {"": NO_COUNT} | {count: number for number, count in enumerate(COUNTS)}
        self.counts |= {tag: FIRST_TAG + number for number, tag in enumerate(tags)}
        self.written = 0

    def tag_bits(self, tags: str) -> int:
        return sum(1 << self.counts[tag] - FIRST_TAG for tag in tags_of(tags))

    def write(self, ability: Ability, clauses: list[Clause]) -> None:
        if clauses:
            ability.first, ability.end = self.written, self.written + len(clauses)
        for clause in clauses:
            ability.can_change |= not {clause.per, clause.count} <= _STEADY_COUNTS
            row = self.data.clauses[self.written]
            row.effect, row.amount = EFFECTS.index(clause.effect), clause.amount
            if clause.effect == "bonus fragment" and not clause.per:
                row.amount = max(clause.amount, 1)
            row.per, row.count = self.counts[clause.per], self.counts[clause.count]
            row.at_least = clause.threshold if clause.comparison == ">=" else 0
            row.at_most = clause.threshold if clause.comparison == "<=" else _NO_LIMIT
            self.written += 1

    def ability(self, texts: list[str], yields: Totals, lasting: Ability, at_turn_start: Ability) -> list[Clause]:
        """Lay out one ability, and give the lasting clauses that were not simply added to its owner's yields."""
        clauses = [clause for text in texts for clause in clauses_of(text) if not _add_to_yields(clause, yields)]
        kept = [clause for clause in clauses if clause.effect in LASTING_EFFECTS]
        self.write(lasting, kept)
        self.write(at_turn_start, [clause for clause in clauses if clause.effect in TURN_START_EFFECTS])
        self.data.starts_turns |= at_turn_start.end > 0
        self.data.flowers_vary |= any(clause.effect == "flower" for clause in kept)
        return kept


def _add_to_yields(clause: Clause, yields: Totals) -> bool:
    """A plain `+1 sun` is one more in the column, where it costs no time and every player sees it."""
    if not (clause.is_fixed and clause.effect in ELEMENT_NAMES):
        return False
    element = ELEMENT_NAMES.index(clause.effect)
    if abs(yields[element] + clause.amount) > limits.MAX_YIELD:
        return False
    yields[element] += clause.amount
    return True


def tag_number(rules: Rules, name: str) -> int:
    if (tag := fold_name(name)) not in rules.tags:
        raise InputError("No card or tree has the tag ", Value(name), ". ", suggestion(tag, rules.tags))
    return FIRST_TAG + rules.tags.index(tag)


def lay_out_abilities(data: RuleData, rules: Rules, players: int) -> None:
    """The yields of the columns must be there already."""
    layout = _Layout(data, rules.tags)
    lasting, starting = data.lasting, data.at_turn_start
    to_recount = []
    for who in range(players):
        ability = rules.ability_of(who + 1)
        to_recount += layout.ability(ability, data.spirit_yield[who], lasting.of_spirit[who], starting.of_spirit[who])
    for card, animal in enumerate(rules.animals):
        data.card_tags[card] = layout.tag_bits(animal.tags)
        to_recount += layout.ability(
            [animal.ability], data.card_yield[card], lasting.of_card[card], starting.of_card[card]
        )
        lasting.of_card[card].can_change = lasting.of_card[card].end > 0
    for kind, tree in enumerate(rules.trees):
        data.tree_tags[kind] = layout.tag_bits(tree.tags)
        kept = layout.ability([tree.ability], data.tree_yield[kind], lasting.of_tree[kind], starting.of_tree[kind])
        data.tagged_trees |= bool(tree.tags) << kind
        lasting.trees |= bool(kept) << kind
        starting.trees |= (starting.of_tree[kind].end > 0) << kind
        # What a tree gives for good is noted as it is planted, which spares the standard game any recount.
        if tree.repeat_action:
            data.tree_repeats[kind] = EVERY_ACTION
            data.repeat_trees |= 1 << kind
        to_recount += [clause for clause in kept if clause != Clause(REPEAT_ANY)]
    data.must_recount = bool(to_recount)
