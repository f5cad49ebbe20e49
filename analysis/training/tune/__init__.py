"""`tune`: a search for a strategy's best parameters."""
