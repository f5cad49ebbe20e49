"""A position: typed, checked, copied and stepped, with the events that its steps produce."""
