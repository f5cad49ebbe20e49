"""The Python API: what does a higher fire goal do? Run it as `python fire_goal.py [GAMES]`."""

import sys
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure

import lfsim

games = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000

with TemporaryDirectory() as folder:
    for goal in (12, 14):
        lfsim.run(games=games, seed=goal, settings={"goal_fire": goal}, out=f"{folder}/{goal}")
    both = lfsim.load(f"{folder}/12", f"{folder}/14")

print(both.table("by_condition").to_string(index=False))
figure = Figure(figsize=(7, 4), layout="constrained")
both.chart("by_condition", figure.add_subplot())
figure.savefig("fire_goal.png")
