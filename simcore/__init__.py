"""The game: components, rules, the compiled engine and game records."""

VERSION = "1.0.0"
