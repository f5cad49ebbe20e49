"""Playing on from a position, racing options on shared luck, and the search for whole turns."""
