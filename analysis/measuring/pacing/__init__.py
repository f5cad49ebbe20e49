"""How games run: their length, their scores round by round, and the risks taken."""
