"""Who wins, how and with which habits: `run`, `compare` and `tournament`."""
