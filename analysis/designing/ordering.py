"""The numbers inside a value. They put `+1 water per bird` next to `+2 water per bird`, as 12 is next to 13."""

import re
from collections.abc import Iterable

_NUMBER = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?)")
# An ability's one spelling leaves out a bonus of +0.
_PLAIN_BONUS = re.compile(r"(bonus [a-z]+)(?= *;| if |$)")


def _pieces(value: object) -> list[str]:
    """Text and numbers by turns."""
    return _NUMBER.split(_PLAIN_BONUS.sub(r"\1+0", str(value)))


def form_and_numbers(value: object) -> tuple[str, list[float]]:
    """The form is equal for values that differ only in their numbers."""
    pieces = _pieces(value)
    return "N".join(pieces[::2]).replace("+", ""), [float(number) for number in pieces[1::2]]


def on_one_scale(values: Iterable[str]) -> tuple[str, list[float]] | None:
    """If some texts differ in just one number: the last of them with N in its place, and that number in each."""
    texts = list(values)
    forms, numbers = zip(*map(form_and_numbers, texts), strict=True)
    if len(set(forms)) > 1:
        return None
    columns = list(zip(*numbers, strict=True))
    varying = [at for at, column in enumerate(columns) if len(set(column)) > 1 or len(columns) == 1]
    if len(varying) != 1:
        return None
    pieces = _pieces(texts[-1])
    pieces[2 * varying[0] + 1] = "N"
    return "".join(pieces), list(columns[varying[0]])
