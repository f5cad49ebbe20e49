"""Choosing: the built-in strategies, and the way in for users' own."""
