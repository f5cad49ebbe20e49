"""`train`: a network learns the game."""
