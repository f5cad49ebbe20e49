"""Events, turns and boards in words, and the moves that people type."""
