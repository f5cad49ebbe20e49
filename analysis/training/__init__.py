"""Making players better: `train`, `tune`, and the retraining that other experiments ask for."""
