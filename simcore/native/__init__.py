"""The bridge to numba: flat records, compiled functions and their cache. It knows nothing of the game."""
