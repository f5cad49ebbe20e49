"""`sweep`: how balance moves with a rule."""
