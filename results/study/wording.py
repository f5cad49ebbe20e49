"""Figures as words, and rows as Markdown."""

from collections.abc import Iterable, Sequence
from statistics import NormalDist

from lfsim import Estimate
from lfsim.simcore.messages import listed


def widened(estimate: Estimate, tests: int) -> Estimate:
    """With an interval such that this many of them hold at once, 95 times in 100."""
    factor = NormalDist().inv_cdf(1 - 0.025 / tests) / NormalDist().inv_cdf(0.975)
    value = estimate.value
    return Estimate(
        value, value - factor * (value - estimate.low), value + factor * (estimate.high - value), estimate.games
    )


def _signed(number: float, places: int) -> str:
    return f"{number:+z.{places}f}".replace("-", "−")


def rate(share: Estimate) -> str:
    return f"{share.value:.1%} ({100 * share.low:z.1f} to {100 * share.high:.1f})"


def margin(share: Estimate) -> str:
    return f"±{100 * max(share.high - share.value, share.value - share.low):.1f}"


def brief(share: Estimate) -> str:
    return f"{100 * share.value:.1f} {margin(share)}"


def effect(gap: Estimate, unit: str = "") -> str:
    """In percentage points, unless the unit is rounds."""
    scale, places = (1, 2) if unit == "rounds" else (100, 1)
    value, low, high = (_signed(scale * number, places) for number in (gap.value, gap.low, gap.high))
    return f"{value} {unit}".strip() + f" ({low} to {high})"


def at_sizes(sizes: Iterable[int]) -> str:
    return f"at {listed(sizes)} players"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def markdown(headings: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
