"""The way in for users' strategies: naming, loading and compiling them, and saying what is wrong."""
