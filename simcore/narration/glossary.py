"""What each symbol, action and ability means under the rules in force, for somebody who is new to the game."""

from collections.abc import Iterable, Mapping

from lfsim.simcore.messages import counted, listed
from lfsim.simcore.rulebook.abilities import Clause, clauses_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ELEMENT_NAMES

# What an ability may count: after "for each", and as a number that is compared.
_COUNTED = {
    "cards": ("card in the line", "the number of cards in the line"),
    "solitary": ("solitary card in the line", "the number of solitary cards in the line"),
    "gregarious": ("gregarious card in the line", "the number of gregarious cards in the line"),
    "trees": ("tree planted", "the number of trees planted"),
    "fire": ("fire tile put out", "the number of fire tiles put out"),
    "fragments": ("fragment held", "the number of fragments held"),
    "varans": ("varan owned", "the number of varans owned"),
    "round": ("round so far", "the round"),
    "behind": ("point behind the leader", "the gap to the leader"),
}


def _counted(count: str) -> tuple[str, str]:
    where = "in the line or the forest"
    return _COUNTED.get(count, (f"{count} {where}", f"the number with the tag {count} {where}"))


def _effect_text(clause: Clause) -> str:
    kind, _, action = clause.effect.partition(" ")
    if kind in ELEMENT_NAMES:
        return f"{'Adds' if clause.amount >= 0 else 'Takes away'} {abs(clause.amount)} {kind}"
    if kind == "repeat":
        return f"{'Any action' if action == 'any' else f'The {action} action'} may be taken again in the same turn"
    if kind == "fireproof":
        return "Its owner takes no varans at the end of the round"
    if kind == "bonus":
        more = f", with {clause.amount} more" if clause.amount else ""
        return f"As the turn starts, it gives a bonus {action}{more}"
    gift = {"action": "more action"}.get(kind, kind)
    return f"As the turn starts, it gives {counted(clause.amount, gift)}"


def _clause_text(clause: Clause) -> str:
    each = f" for each {_counted(clause.per)[0]}" if clause.per else ""
    bound = "at least" if clause.comparison == ">=" else "at most"
    condition = f", if {_counted(clause.count)[1]} is {bound} {clause.threshold}" if clause.count else ""
    return f"{_effect_text(clause)}{each}{condition}."


def ability_text(ability: str) -> str:
    """A sentence for each clause."""
    return " ".join(map(_clause_text, clauses_of(ability)))


def yields_text(yields: Mapping[str, int]) -> str:
    return listed(f"{amount} {element}" for element, amount in yields.items())


def cell_text(action: str, amount: int) -> str:
    if action == "fragment":
        return f"Planting here gives {counted(amount, 'fragment')}."
    element = {"attract": "sun", "extinguish": "water", "plant": "plant", "move": "wind"}[action]
    return f"Planting here gives a bonus {action}" + (f", with {amount} more {element}." if amount else ".")


def _by_seat(values: Iterable[int]) -> str:
    """A number that may differ from seat to seat."""
    each = list(values)
    if len(set(each)) == 1:
        return str(each[0])
    return listed(f"{value} for seat {seat}" for seat, value in enumerate(each, start=1))


def _symbols(rules: Rules, seats: range) -> dict[str, tuple[str, str]]:
    limit = _by_seat(rules.of_seat("bust_limit", seat) for seat in seats)
    total = "Your total is your line plus your forest, and no action uses it up."
    varans = "for each point of fire" if rules.varans_per == "value" else "for each fire tile"
    cancel = ", or to cancel the solitary symbol of a card just drawn" if rules.fragment_effect != "discard" else ""
    removed = "the last card of your line" if rules.fragment_chain else "the card that you have just drawn"
    return {
        "sun": ("Sun", f"Sun attracts animals from the market. {total}"),
        "water": ("Water", f"Water puts out fire, and protects you from varans when the round ends. {total}"),
        "plant": ("Plant", f"Plant pays for trees. {total}"),
        "wind": ("Wind", f"Wind moves your spirit round the circle of rocks. {total}"),
        "flower": (
            "Flower",
            "Flowers buy nothing. Those of this round's line and of your forest are your flowers score.",
        ),
        "solitary": (
            "Solitary",
            f"Each solitary animal in your line adds 1 to its loneliness. A line busts at {limit}.",
        ),
        "gregarious": ("Gregarious", "Each gregarious animal in your line cancels one solitary animal."),
        "loneliness": ("Loneliness", f"A line's solitary symbols less its gregarious ones. Drawing ends at {limit}."),
        "bust": ("Bust", f"A line that ends with a loneliness of {limit} is a bust. It gives one action, not two."),
        "varan": (
            "Varan",
            f"A card that clogs your deck. If your water is less than the fire on the circle when the round ends, you "
            f"take one {varans}. A fragment that is spent on a varan gets rid of it for good.",
        ),
        "fragment": ("Fragment", f"While drawing, you may spend one to remove {removed}{cancel}."),
    }


def _table(rules: Rules, seats: range) -> dict[str, tuple[str, str]]:
    def goal(route: str, score: str) -> tuple[str, str]:
        needed = _by_seat(rules.of_seat(f"goal_{route}", seat) for seat in seats)
        return (
            f"The {route} goal",
            f"You score a point for {score}, and for each {route} victory tile. The goal is {needed}.",
        )

    return {
        "fire_tile": (
            "Fire tile",
            "Its number is the water that puts it out. Each tile that you put out scores 1, whatever its number.",
        ),
        "victory_tile": (
            "Victory tile",
            "It adds 1 to the score that it shows. A spirit that jumps over yours takes one of your tiles.",
        ),
        "sacred_tree": ("Sacred Tree", "Its holder acts first. It moves on one seat after each round."),
        "rock": ("Rock", "A spirit that ends its move on a rock takes the bonus action that the rock shows."),
        "circle": (
            "The circle",
            "Each animal attracted in a round lights a fire of its level plus one. If none was attracted and nothing "
            f"burns, a 2 is lit. The circle holds at most {counted(rules.circle_capacity, 'tile')}.",
        ),
        "market": (
            "The market",
            f"It shows {counted(rules.market_width, 'animal')} of each level, and is refilled when the round ends.",
        ),
        "round": (
            "A round",
            "Everyone draws a line in secret, and then each seat takes its turn. After that, whoever has reached a "
            "goal wins. If several have, the largest sum of all three scores decides.",
        ),
        "goal_trees": goal("trees", "your starting tree, for each different kind planted"),
        "goal_fire": goal("fire", "each fire tile put out"),
        "goal_flowers": goal("flowers", "each flower in this round's line and in your forest"),
    }


def _moves(rules: Rules) -> dict[str, tuple[str, str]]:
    lap = "" if rules.laps else ", and less than a lap"
    duty = "You must take it if you can." if rules.bonus_actions == "compulsory" else "You may decline it."
    return {
        "do_draw": (
            "Draw",
            "Turn the top card of your deck into your line. An empty deck is refilled from your discards.",
        ),
        "do_safe": ("Draw while it is safe", "Draw for as long as no card could bust you."),
        "do_stop": ("Stop", "End your line. Unless it is a bust, you then have two actions of different kinds."),
        "do_discard": (
            "Spend a fragment",
            "Remove your last card. An animal is discarded, and a varan is gone for good.",
        ),
        "do_ignore": (
            "Ignore the symbol",
            "Spend a fragment to keep the card just drawn, without its solitary symbol.",
        ),
        "do_attract": (
            "Attract",
            "Take animals from the market whose costs add up to no more than your sun. They go on top of your deck. "
            "Each lights a fire when the round ends.",
        ),
        "do_extinguish": ("Extinguish", "Take fire tiles whose numbers add up to no more than your water."),
        "do_plant": (
            "Plant",
            "Put one tree that costs no more than your plant beside one of your own. It yields at once, and in every "
            "round. A second tree of a kind does not score.",
        ),
        "do_move": (
            "Move",
            f"Go clockwise by at most as many free rocks as you have wind{lap}. Take a victory tile from each spirit "
            "that you jump, and then the bonus of the rock that you reach.",
        ),
        "do_fragment": ("Take a fragment", "Take one from the stock. It costs nothing but the action."),
        "do_steal": ("Steal", "Take a victory tile from a spirit that you have jumped. It now scores for you."),
        "do_pass": ("Pass", "Leave out one of your actions."),
        "do_decline": ("Decline", "Leave out this bonus action."),
        "bonus": (
            "Bonus action",
            f"A rock, a cell of the forest or an ability gives it, beside your own actions. {duty}",
        ),
    }


def glossary(rules: Rules, players: int) -> dict[str, dict[str, str]]:
    rules = rules.at(players)
    seats = range(1, players + 1)
    entries = _symbols(rules, seats) | _table(rules, seats) | _moves(rules)
    return {key: {"title": title, "text": text} for key, (title, text) in entries.items()}
