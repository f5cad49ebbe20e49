"""What the players choose, by situation."""
