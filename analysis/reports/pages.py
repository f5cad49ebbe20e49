"""Filling in page templates. Every value is escaped, so users' text stays text."""

from pathlib import Path
from typing import Any

_SHARED_TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, folder: Path = _SHARED_TEMPLATES, **values: Any) -> str:
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, _SHARED_TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["thousands"] = "{:,}".format
    return pages.get_template(template).render(**values)
