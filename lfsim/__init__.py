"""A strategy and balance simulator for the board game Living Forest."""

from pathlib import Path

# In a checkout the four packages stand beside this folder; installed, they are inside it.
if not (Path(__file__).parent / "simcore").is_dir():
    __path__.append(str(Path(__file__).parent.parent))
