"""The game: components, rules, the compiled engine and game records."""

VERSION = "1.2.0"
