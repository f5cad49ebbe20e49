"""Players that learned the game by self-play: their network, its weights, `expert` and `master`."""
