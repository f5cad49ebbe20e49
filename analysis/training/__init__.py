"""Learning by self-play: the games, what is learned from them, and the loop over both."""
