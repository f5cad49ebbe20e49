"""The largest game the engine's fixed arrays hold. Anything larger is refused before play."""

MIN_PLAYERS, MAX_PLAYERS = 2, 4
MAX_ANIMAL_KINDS = 250
MAX_STARTERS = 60
MAX_MARKET_CARDS = 250
MAX_VARANS = 200
MAX_MARKET_WIDTH = 10
MAX_TREE_KINDS = 32
MIN_ROCKS, MAX_ROCKS = 3, 32
MAX_MOVE = 31  # in free rocks, when laps are allowed
MAX_YIELD = 50
MAX_COST = 99
MAX_STOCK = 999
MAX_START_FRAGMENTS = 99
MAX_ROUNDS = 1000
MAX_MEMBERS = 16  # of a panel
MAX_ENVS = 16_384  # games in a vector environment
MAX_TAGS = 32
MAX_CLAUSES = 8  # in one ability

# The most that abilities give one seat. More is not refused, but has no effect, so that every turn ends.
MAX_GAIN = 999  # in one element, up or down
MAX_EXTRA_ACTIONS = 10
MAX_BONUSES = 10  # as a turn starts

# These bound what is typed, not an array.
MAX_ABILITY_LENGTH = 1000
MAX_GAMES = 10**12
MAX_SEED = 2**64 - 1
MAX_WORKERS = 1024
