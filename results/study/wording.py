"""Figures as the pages print them."""

from lfsim import Estimate


def _value(figure: Estimate | float) -> float:
    return figure.value if isinstance(figure, Estimate) else figure


def percent(share: Estimate | float) -> str:
    return f"{_value(share):.0%}"


def points(gap: Estimate | float) -> str:
    """Percentage points, to the nearest one."""
    return "1 point" if (number := round(100 * _value(gap))) == 1 else f"{number} points"


def whole(count: Estimate | float) -> str:
    return f"{_value(count):,.0f}"


def _margin(figure: Estimate) -> float:
    return max(figure.high - figure.value, figure.value - figure.low)


def give_or_take(figure: Estimate, scale: float = 100, places: int = 1, sign: str = "") -> str:
    """For a table: by default in per cent, or in points."""
    return f"{scale * figure.value:{sign}z.{places}f} ±{scale * _margin(figure):.{places}f}".replace("-", "−")
