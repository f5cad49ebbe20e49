"""The rules of play, compiled. A game stops at each decision; `step.apply` moves it on."""
