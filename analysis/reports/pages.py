"""Filling in page templates. Every value is escaped, so users' text stays text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from markupsafe import Markup

from lfsim.simcore.messages import Argument, Call, Message

_SHARED_TEMPLATES = Path(__file__).parent / "templates"


def prose(text: str, word: Callable[[object], str] = str) -> Markup:
    """A message for a page, on which its commands and arguments are set as code."""
    return Markup().join(
        Markup("<code>{}</code>").format(word(part).strip("`")) if isinstance(part, Argument | Call) else str(part)
        for part in Message(text).parts
    )


def render(template: str, folder: Path = _SHARED_TEMPLATES, **values: Any) -> str:
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, _SHARED_TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"thousands": "{:,}".format, "prose": prose}
    return pages.get_template(template).render(**values)
