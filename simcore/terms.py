"""The game's words, as the numbers that the engine and strategies exchange."""

# Elements, then what else a card adds to a line. Together they index a row of totals.
SUN, WATER, PLANT, WIND, FLOWER, LONELINESS, SOLITARY, VARANS = range(8)
ELEMENT_NAMES = ("sun", "water", "plant", "wind", "flower")

# An action has the number of the element that pays for it, so PLANT names both.
ATTRACT, EXTINGUISH, MOVE, FRAGMENT = SUN, WATER, WIND, 4
ACTION_NAMES = ("attract", "extinguish", "plant", "move", "fragment")
EVERY_ACTION = (1 << len(ACTION_NAMES)) - 1  # as bits
# In place of an action, for a rock or a cell that gives none.
NO_BONUS = 5

# The three routes to victory. Each names a score, a victory tile and a victory condition.
TREES, FIRE, FLOWERS = range(3)
ROUTE_NAMES = ("trees", "fire", "flowers")

# What a game is waiting for: first the players' decisions, then chance and upkeep.
DRAWING, ACTING, ATTRACTING, EXTINGUISHING, MOVING, STEALING, PLANTING, PLACING, BONUS = range(9)
REVEALING, ROUND_OVER, GAME_OVER, BETWEEN_ACTIONS = range(9, 13)
DECISION_NAMES = ("draw", "action", "attract", "extinguish", "move", "steal", "plant", "place", "bonus")
DECISIONS = len(DECISION_NAMES)

# Legal options are bits of one word. These stay clear of the bits of slots, trees and cells.
DRAW, STOP, DISCARD, IGNORE, TAKE, DECLINE, ENOUGH = range(40, 47)
# A strategy names cards by number, so its word for the option ENOUGH must not be one.
DONE = -100
INHERIT = -101
NO_CHOICE = -102
# DRAW, and again without being asked for as long as `drawing.is_carefree` holds.
DRAW_ON = -103
# The same for a strategy that would not stop to banish a varan.
DRAW_BLINDLY = -104
WORDS = {DRAW: "draw", STOP: "stop", DISCARD: "discard", IGNORE: "ignore", TAKE: "take", DECLINE: "decline"}

# How much of its rivals a strategy reads while drawing. That much is put back as it was before they drew.
READS_NOTHING, READS_SEATS, READS_PILES = range(3)

LOWEST_FIRE = 2
CELL_NAMES = tuple(column + row for row in "123" for column in "abcde")

# What is counted for each seat during a game: its actions by kind, then these.
BUSTS, VARANS_TAKEN, FRAGMENTS_SPENT, STEALS, BONUSES = range(5, 10)
COUNT_NAMES = (
    *(f"{action}_actions" for action in ACTION_NAMES),
    *("busts", "varans", "fragments_spent", "steals", "bonus_actions"),
)

# Stocks that can run out, as bits of `Game.ran_out`.
OUT_OF_VARANS, OUT_OF_FRAGMENTS, OUT_OF_FIRE, OUT_OF_ANIMALS, OUT_OF_A_TREE = range(5)
STOCK_NAMES = ("varans", "fragments", "a fire value", "a market stack", "a kind of tree")
