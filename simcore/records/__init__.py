"""Game records: reading them, checking them against the rules, and writing them."""
