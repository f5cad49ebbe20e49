"""The commands that play. Each only makes setups for the one executor."""
