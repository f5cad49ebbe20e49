"""`balance`: the fewest changes that even the game."""
