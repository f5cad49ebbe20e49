"""What a change to the game does, and which change to make."""
