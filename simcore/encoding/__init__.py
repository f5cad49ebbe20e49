"""What a seat may know, and what it may do, as numbers: for learned players, their training and the environment.

Shipped weights were trained on exactly these numbers. A change to any of them needs a new ENCODING beside this one.
"""

ENCODING = 1
