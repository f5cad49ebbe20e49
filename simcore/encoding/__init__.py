"""What a seat may know, and what it may do, as numbers: for learned players, their training and the environment.

Encoding 1 is the observation and the options' features. Encoding 2 adds the forecast and the options' consequences.
Weights are trained on exactly these numbers, so a change to any of them needs a new encoding beside these.
"""

ENCODINGS = (1, 2)
