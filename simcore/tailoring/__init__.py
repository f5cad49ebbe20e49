"""The game loop compiled again for one line-up and one set of rules."""
