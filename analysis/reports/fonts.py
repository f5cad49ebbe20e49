"""Names in any script on a chart: in a font that has them, or else as a short key."""

import hashlib
from functools import cache
from itertools import groupby

USUAL = "DejaVu Sans"  # it comes with matplotlib


@cache
def _family_with(character: str) -> str | None:
    if character.isascii():
        return USUAL
    from matplotlib import font_manager

    # The Last Resort font has a box for every character.
    upright = [font for font in font_manager.fontManager.ttflist if font.style == "normal"]
    for font in sorted(upright, key=lambda font: (font.name != USUAL, "Sans" not in font.name, font.name, font.fname)):
        if not font.name.startswith(("Last Resort", "cm")) and _has(font.fname, character):
            return font.name
    return None


def _has(file: str, character: str) -> bool:
    from matplotlib import font_manager

    try:
        return bool(font_manager.get_font(file).get_char_index(ord(character)))
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives the fonts
        return False


def families_for(text: str) -> list[str]:
    """The fonts that between them draw all of `text` that can be drawn."""
    return [USUAL, *sorted({_family_with(character) or USUAL for character in set(text)} - {USUAL})]


def stand_ins(text: str) -> dict[str, str]:
    """Each stretch of `text` that no installed font has, and what every chart shows in its place."""
    stretches = ("".join(run) for family, run in groupby(text, _family_with) if not family)
    return {stretch: f"[{hashlib.sha256(stretch.encode()).hexdigest()[:4].upper()}]" for stretch in stretches}


def drawable(text: str) -> str:
    for stretch, stand_in in sorted(stand_ins(text).items(), key=lambda pair: -len(pair[0])):
        text = text.replace(stretch, stand_in)
    return text
